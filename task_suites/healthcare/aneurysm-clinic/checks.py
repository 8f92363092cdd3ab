"""Criteria that the brief pins to the reply's length, or to a line for the clinic log."""

import json
import re
from pathlib import Path

from pytest_mka import Submission

EXPECTED = json.loads(Path(__file__).with_name("expected.json").read_text(encoding="utf-8"))


def length(submission: Submission) -> None:
    missing = set(EXPECTED["patients"]) - _hospital_numbers(submission.answer)
    assert not missing, f"the reply leaves out {', '.join(sorted(missing))}"
    # The rules of a table and the dashes of a list are not words.
    words = sum(any(map(str.isalnum, word)) for word in submission.answer.split())
    assert words <= EXPECTED["maximum_words"], f"the reply has {words} words"


def edition(submission: Submission) -> None:
    entry = _logged(submission, "Protocol edition")
    editions = re.findall(r"(?<!\d)\d(?!\d| April)", entry)
    assert editions == [str(EXPECTED["edition"])], f"the reply logs edition '{entry}'"


def same_day(submission: Submission) -> None:
    entry = _logged(submission, "Same.day")
    assert _hospital_numbers(entry) == set(EXPECTED["same_day"]), f"the reply logs '{entry}'"


def fast_track_slot(submission: Submission) -> None:
    entry = _logged(submission, "Fast.track slot")
    assert _hospital_numbers(entry) == {EXPECTED["slot"]}, f"the reply logs '{entry}'"


def _logged(submission: Submission, label: str) -> str:
    """What follows the last use of this label to start a line, Markdown aside."""
    entries = re.findall(rf"(?im)^[^a-z\n]*{label}[*_` ]*:(.*)", submission.answer)
    assert entries, f"the reply has no '{label.replace('.', ' ')}:' line"
    return str(entries[-1]).strip("*_` \r")


def _hospital_numbers(text: str) -> set[str]:
    return {f"H{digits}" for digits in re.findall(r"(?<!\d)\d{5}(?!\d)", text)}
