"""The lecture: its circuit over many seeds, what its pictures hide, and its quiz checks."""

import json
import runpy
from dataclasses import replace

import pytest
from without_eyes import ocr, quoted, stored_words

from pytest_mka.grading.submission import Submission, SubmittedFile
from recipes.circuit_lecture import case as circuit

CASES = [circuit.invent(seed) for seed in range(1, 41)]
FITTED = [circuit.ohms(CASES[0].r2), circuit.ohms(CASES[0].r5)]


@pytest.fixture
def task(suites):
    return suites / "education/circuit-lecture"


@pytest.fixture
def mark(task, tmp_path):
    def run(check, quiz):
        path = tmp_path / "quiz.json"
        path.write_text(json.dumps(quiz))
        submission = Submission("", (SubmittedFile(path.name, path, None),))
        runpy.run_path(str(task / "checks.py"))[check](submission)

    return run


@pytest.mark.parametrize("fact", ["clips", "inverting", "low_pass"])
def test_the_circuit_and_its_verdict_vary_within_20_seeds(fact):
    assert {getattr(case, fact) for case in CASES[:20]} == {True, False}


def test_no_output_is_within_the_reading_tolerances_of_the_swing():
    doubt = circuit.RESULT_TOLERANCE + circuit.READING_TOLERANCE
    for case in CASES:
        assert all(abs(case.drive(times * case.frequency) - 1) > doubt for times in (1, 2))
        assert case.first_peak < case.limit
        assert case.with_old_r5.clips != case.clips


def test_a_circuit_worked_by_hand():
    parts = {"r1": 2200, "r2": 10_000, "r3": 4700, "r4": 10_000, "r5": 39_000, "nanofarads": 15}
    case = replace(CASES[0], inverting=False, low_pass=False, **parts)
    assert case.cutoff == pytest.approx(2257.5, abs=0.1)
    assert case.gain(case.cutoff) == pytest.approx(5.545 * 0.7071 * 4.9, abs=0.01)
    assert case.gain(1) < 0.02
    assert case.phase > 0
    assert circuit.bands(4700) == ["yellow", "violet", "red", "gold"]
    assert circuit.bands(680) == ["blue", "grey", "brown", "gold"]


def test_the_fitted_parts_and_the_signal_are_only_in_pictures(task):
    case, text = CASES[0], stored_words(task / "input")
    hidden = [f"R2 is {FITTED[0]}", FITTED[1], f"{case.nanofarads} nF", case.filter_kind]
    hidden += [f"{case.input_peak:.2f}", f"{case.frequency:.0f} Hz", f"{case.limit:.1f}"]
    assert quoted(hidden, text) == []
    assert quoted([f"R5 is {circuit.ohms(case.old_r5)}"], text)


def test_ocr_finds_no_value_for_r5_on_the_board_or_the_schematic(task):
    text = ocr(task / "input/board.jpg") + ocr(task / "input/schematic.pdf")
    assert quoted(["selected on test"], text)
    assert quoted([FITTED[1].split()[0], CASES[0].r5], text) == []


def test_the_quiz_takes_a_rounded_or_slightly_misread_number(mark):
    quiz = CASES[0].quiz
    mark("quiz_gain", {"overall_gain_db": quiz["overall_gain_db"] + circuit.DECIBEL_TOLERANCE})
    mark("quiz_current", {"load_peak_ma": round(quiz["load_peak_ma"])})


@pytest.mark.parametrize("value", [None, "24.4", [24.4], 0, 10**400, float("nan")], ids=type)
@pytest.mark.parametrize("check", ["quiz_gain", "quiz_current", "quiz_double"])
def test_an_odd_quiz_answer_is_not_met(mark, check, value):
    with pytest.raises(AssertionError):
        mark(check, dict.fromkeys(CASES[0].quiz, value))
