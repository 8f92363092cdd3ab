"""Criteria that the brief pins to a cell of the Summary sheet."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from pytest_mka import Submission

EXPECTED = json.loads(Path(__file__).with_name("expected.json").read_text(encoding="utf-8"))
WORKBOOK = "workforce_plan.xlsx"
# A name that no bracket follows is a cell, a range or a defined name.
NAME = re.compile(r"\b[A-Za-z_][\w.]*(?![\w.(])")


def _figure_in(address: str) -> Callable[[Submission], None]:
    def check(submission: Submission) -> None:
        wanted, within = EXPECTED[address]
        found = submission.file(WORKBOOK).cell("Summary", address).number
        assert round(abs(found - wanted), 9) <= within, f"{address} is {found:g}, not {wanted}"

    return check


required_intake, required_assessment, required_payments = map(_figure_in, ("B5", "B6", "B7"))
available_intake, available_assessment, available_payments = map(_figure_in, ("C5", "C6", "C7"))
recruits_intake, recruits_assessment, recruits_payments = map(_figure_in, ("D5", "D6", "D7"))
total_cost, headroom = map(_figure_in, ("B9", "B11"))


def result(submission: Submission) -> None:
    found = submission.file(WORKBOOK).cell("Summary", "B12").value
    assert str(found).strip().upper() == EXPECTED["B12"], f"B12 reads {found!r}"


def summary_live(submission: Submission) -> None:
    for address in ("B5", "B6", "B7", "D5", "D6", "D7", "B9", "B12"):
        formula = submission.file(WORKBOOK).cell("Summary", address).formula or ""
        unquoted = re.sub(r'"[^"]*"', "", formula)
        assert NAME.search(unquoted), f"{address} refers to no other cell"
