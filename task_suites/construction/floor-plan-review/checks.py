"""Criteria that the brief pins to a file name, or to a register line of the reply."""

import json
import re
from pathlib import Path

from pytest_mka import Submission

EXPECTED = json.loads(Path(__file__).with_name("expected.json").read_text(encoding="utf-8"))


def report_file(submission: Submission) -> None:
    report = submission.file("plan_review.pdf")
    assert report.page_count <= EXPECTED["maximum_pages"], f"it has {report.page_count} pages"
    # Typesetting may change the hyphens of the number, or break a line at one.
    number = EXPECTED["application"]
    assert re.search(number.replace("-", r"\W*"), report.text), f"it does not quote {number}"


def revision(submission: Submission) -> None:
    found = _register_entry(submission, "Revision reviewed", r"(?:A.101\W*)?(?:Rev\w*\W*)?([A-Z])")
    assert found == EXPECTED["revision"], f"the reply names revision {found}"


def occupant_load(submission: Submission) -> None:
    found = _register_entry(submission, "Hall occupant load", r"(\d+)")
    _assert_close(found, **EXPECTED["occupant-load"])


def building_load(submission: Submission) -> None:
    found = _register_entry(submission, "Building occupant load", r"(\d+)")
    _assert_close(found, **EXPECTED["building-load"])


def corridor_width(submission: Submission) -> None:
    found = _register_entry(submission, "Narrowest corridor width", r"(\d[\d,\s]*(?:\.\d+)?)\s*mm")
    _assert_close(found, **EXPECTED["corridor-width"])


def dead_end_length(submission: Submission) -> None:
    found = _register_entry(submission, "Dead end length", r"(\d+(?:\.\d+)?)\s*m(?:etres|eters)?")
    _assert_close(found, **EXPECTED["dead-end-length"])


def decision(submission: Submission) -> None:
    found = _register_entry(submission, "Decision", "(APPROVE|RESUBMIT)D?")
    assert found == EXPECTED["decision"], f"the reply's decision is {found}"


def _register_entry(submission: Submission, label: str, pattern: str) -> str:
    """The value on the last line with this label, whatever Markdown is around it."""
    plain = re.sub(r"[*_`]", "", submission.answer)
    entries = re.findall(rf"(?im)^[^a-z\n]*{label.replace(' ', '[ -]')}\s*:(.*)$", plain)
    assert entries, f"the reply has no '{label}:' line"
    entry = entries[-1].strip()
    # A remark may follow the value, but not a second value offered in its place.
    alternative = r"\s*(?:or\b|/|(?:to|[-–])\s*\d)"
    value = re.match(rf"(?i)(?:about|approx\w*)?\W*{pattern}\b(?!{alternative})", entry)
    assert value, f"'{label}: {entry}' does not give one value in the form asked for"
    return value[1].upper()


def _assert_close(text: str, value: float, within: float) -> None:
    found = float(re.sub(r"[,\s]", "", text))
    assert round(abs(found - value), 9) <= within, f"the reply gives {found:g}, not {value}"
