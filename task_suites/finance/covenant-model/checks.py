"""Criteria that the brief pins to a cell of covenant_model.xlsx."""

import json
import re
from pathlib import Path

from pytest_mka import Submission

EXPECTED = json.loads(Path(__file__).with_name("expected.json").read_text(encoding="utf-8"))
# A cell or a defined name, as opposed to a function: =ROUND(3.42, 2) is still a typed number.
REFERENCE = re.compile(r"\b[A-Za-z_][\w.]*(?![\w.(])")


def leverage_q3(submission: Submission) -> None:
    _assert_close(submission, "D14", **EXPECTED["leverage"])


def leverage_formula(submission: Submission) -> None:
    cell = submission.file("covenant_model.xlsx").cell("Covenants", "D14")
    assert REFERENCE.search(cell.formula or ""), "Covenants!D14 refers to no other cell"
    assert cell.number > 0, f"Covenants!D14 gives {cell.number:g}"


def leverage_limit(submission: Submission) -> None:
    _assert_close(submission, "D15", **EXPECTED["limit"])


def ebitda(submission: Submission) -> None:
    _assert_close(submission, "D9", **EXPECTED["ebitda"])


def net_debt(submission: Submission) -> None:
    _assert_close(submission, "D12", **EXPECTED["net_debt"])


def lowest_cash(submission: Submission) -> None:
    _assert_close(submission, "D24", **EXPECTED["lowest_cash"])


def _assert_close(submission: Submission, address: str, value: float, within: float) -> None:
    found = submission.file("covenant_model.xlsx").cell("Covenants", address).number
    # Rounding keeps a figure at the very edge of the tolerance inside it.
    assert round(abs(found - value), 9) <= within, f"Covenants!{address} is {found:g}, not {value}"
