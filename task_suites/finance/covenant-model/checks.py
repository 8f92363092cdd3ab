"""Criteria that the brief pins to a cell of covenant_model.xlsx, or to a count of words."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from pytest_mka import Cell, Submission

EXPECTED = json.loads(Path(__file__).with_name("expected.json").read_text(encoding="utf-8"))
# A cell or a defined name, as opposed to a function: =ROUND(3.42, 2) is still a typed number.
REFERENCE = re.compile(r"\b(?!TRUE\b|FALSE\b)[A-Za-z_][\w.]*(?![\w.(])")


def _figure(name: str, *scales: float) -> Callable[[Submission], None]:
    """`scales` are the other right ways to hold the figure, such as a fraction for a percentage."""
    address, value, within = (EXPECTED[name][key] for key in ("cell", "value", "within"))

    def check(submission: Submission) -> None:
        found = _cell(submission, address).number
        # Rounding keeps a figure at the very edge of the tolerance inside it.
        error = min(round(abs(found * scale - value), 9) for scale in (1, *scales))
        assert error <= within, f"{address} is {found:g}, not {value}"

    return check


operating_profit = _figure("operating-profit")
depreciation = _figure("depreciation")
exceptional = _figure("exceptional")
term_loan = _figure("term-loan")
revolver = _figure("revolver")
leases = _figure("leases")
add_back = _figure("add-back")
gains = _figure("gains", -1)
ebitda = _figure("ebitda")
borrowings = _figure("borrowings")
cash = _figure("cash", -1)
net_debt = _figure("net-debt")
finance_charges = _figure("finance-charges")
leverage_q3 = _figure("leverage-q3")
leverage_limit = _figure("leverage-limit")
ebitda_headroom = _figure("ebitda-headroom")
interest_cover = _figure("interest-cover")
lowest_cash = _figure("lowest-cash")
debt_headroom = _figure("debt-headroom")
margin = _figure("margin", 100)


def workings_live(submission: Submission) -> None:
    _assert_live_numbers(submission, *range(5, 13))


def ratios_live(submission: Submission) -> None:
    _assert_live_numbers(submission, 14, 16, 20, 28)


def results_live(submission: Submission) -> None:
    for row in (17, 22, 26):
        cell = _live_cell(submission, row)
        assert cell.value in ("PASS", "BREACH"), f"{cell.address} gives {cell.value!r}"


def reply_length(submission: Submission) -> None:
    assert "leverage" in submission.answer.lower(), "the reply does not speak of leverage"
    # The bars and rules of a Markdown table are not words.
    words = [word for word in submission.answer.split() if re.search(r"\w", word)]
    assert len(words) <= EXPECTED["words"], f"the reply has {len(words)} words"


def _assert_live_numbers(submission: Submission, *rows: int) -> None:
    for row in rows:
        cell = _live_cell(submission, row)
        assert cell.number != 0, f"{cell.address} gives 0"


def _live_cell(submission: Submission, row: int) -> Cell:
    cell = _cell(submission, f"Covenants!D{row}")
    unquoted = re.sub(r'"[^"]*"', "", cell.formula or "")
    assert REFERENCE.search(unquoted), f"{cell.address} refers to no other cell"
    return cell


def _cell(submission: Submission, address: str) -> Cell:
    return submission.file("covenant_model.xlsx").cell(*address.split("!"))
