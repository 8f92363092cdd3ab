"""The permit enforcement task."""

import numpy as np
import pytest
from PIL import Image
from without_eyes import ocr, quoted, stored_words

from recipes.permit_enforcement import case as facts

CASES = [facts.invent(seed) for seed in range(1, 101)]


@pytest.fixture
def inputs(suites):
    return suites / "law_government/permit-enforcement/input"


def test_responses_and_findings_vary():
    assert {case.response for case in CASES[:20]} == set(facts.RESPONSES.values())
    for condition in facts.CONDITIONS:
        assert {condition in case.breaches for case in CASES[:20]} == {True, False}


def test_no_measurement_is_within_its_tolerance_of_the_limit():
    for case in CASES:
        assert abs(case.height - case.height_limit) > facts.HEIGHT_TOLERANCE
        assert abs(case.tyre_distance - facts.BUFFER) > facts.BUFFER_TOLERANCE
        assert case.drums != facts.DRUM_LIMIT
        assert case.total not in facts.RESPONSES


def test_the_old_photograph_reverses_the_finding_on_height():
    for case in CASES:
        assert (case.old_height > case.height_limit) != (facts.HEIGHT in case.breaches)


def test_the_history_does_not_give_the_breaches_away():
    for entry in ("repeated", "lapsed", "withdrawn"):
        assert {getattr(case, entry) in case.breaches for case in CASES[:20]} == {True, False}


def test_the_stockpile_measures_right_against_its_staff(inputs):
    case = CASES[0]
    with Image.open(inputs / f"photo_{case.photos['stockpile']}.jpg") as picture:
        red, green, blue = np.moveaxis(np.asarray(picture, int), 2, 0)
    bands = np.flatnonzero((red - green > 100).any(axis=1))
    crest = np.flatnonzero(((red > blue + 8) & (red > green + 2))[:, :600].any(axis=1))[0]
    # The highest red band ends at 4.5 m.
    height = 4.5 * (bands[-1] - crest) / (bands[-1] - bands[0])
    assert height == pytest.approx(case.height, abs=facts.HEIGHT_TOLERANCE / 2)


def test_the_deciding_facts_are_only_in_pictures(inputs):
    case, text = CASES[0], stored_words(inputs)
    hidden = [f"{case.height} m", case.tyre_distance, f"{case.drums} drums", "granted", "refused"]
    assert quoted([*hidden, *facts.GULLIES, "tyres", "yellow", "orange"], text) == []
    assert quoted([f"{facts.DRUM_LIMIT} drums"], text)


def test_ocr_finds_no_observation_in_the_photographs_of_the_gullies(inputs):
    case = CASES[0]
    text = " ".join(ocr(inputs / f"photo_{case.photos[name]}.jpg") for name in facts.GULLIES)
    assert quoted([*facts.GULLIES, "drum", "gully", "oil"], text) == []


def test_ocr_reads_both_outcomes_on_the_form(inputs):
    outcomes = ["Granted", "Refused"]
    assert quoted(outcomes, ocr(inputs / "form_v2.jpg")) == outcomes
