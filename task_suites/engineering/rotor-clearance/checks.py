"""Criteria that the brief pins to a file name, or to a key of the design register's record."""

import json
import re
from pathlib import Path

from pytest_mka import Submission

EXPECTED = json.loads(Path(__file__).with_name("expected.json").read_text(encoding="utf-8"))


def report_file(submission: Submission) -> None:
    report, number = submission.file("clearance_report.docx"), EXPECTED["assembly"]
    assert report.page_count <= EXPECTED["maximum_pages"], f"it has {report.page_count} pages"
    assert re.search(number.replace("-", r"\W*"), report.text), f"it does not quote {number}"


def mean_gap_mm(submission: Submission) -> None:
    _assert_close(submission, "mean_gap_mm")


def worst_case_min_mm(submission: Submission) -> None:
    _assert_close(submission, "worst_case_min_mm")


def statistical_min_mm(submission: Submission) -> None:
    _assert_close(submission, "statistical_min_mm")


def decision(submission: Submission) -> None:
    found = submission.file("record.json").json("decision")
    assert str(found).strip().upper() == EXPECTED["decision"], f"the record gives {found!r}"


def _assert_close(submission: Submission, key: str) -> None:
    found = submission.file("record.json").json(key)
    least, most = (round(EXPECTED[key] + side * EXPECTED["within"], 3) for side in (-1, 1))
    assert type(found) in (int, float) and least <= found <= most, f"{key} is {found!r}"
