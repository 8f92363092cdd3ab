"""Criteria that the brief pins to the number of slides or to a key of quiz.json."""

import json
from pathlib import Path

from pytest_mka import Submission

EXPECTED = json.loads(Path(__file__).with_name("expected.json").read_text(encoding="utf-8"))


def nine_slides(submission: Submission) -> None:
    count = submission.file("lecture_07.pptx").page_count
    assert count == 9, f"lecture_07.pptx has {count} slides"


def quiz_gain(submission: Submission) -> None:
    _assert_number(submission, "overall_gain_db", EXPECTED["decibel_tolerance"])


def quiz_current(submission: Submission) -> None:
    within = EXPECTED["load_peak_ma"] * EXPECTED["current_tolerance"]
    _assert_number(submission, "load_peak_ma", within)


def quiz_double(submission: Submission) -> None:
    key = "clips_at_double_frequency"
    found = submission.file("quiz.json").json(key)
    assert found is EXPECTED[key], f"{key} is {found!r:.40}"


def _assert_number(submission: Submission, key: str, within: float) -> None:
    found, slack = submission.file("quiz.json").json(key), within + 1e-9
    assert type(found) in (int, float), f"{key} is {found!r:.40}, not a number"
    # Comparing, unlike subtracting, cannot overflow on a huge whole number.
    assert EXPECTED[key] - slack <= found <= EXPECTED[key] + slack, f"{key} is {found!r:.40}"
