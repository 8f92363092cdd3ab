"""The aneurysm clinic: its answers are in the pictures, and only there."""

import re
from random import Random

import numpy as np
import pytest
from without_eyes import ocr, quoted, stored_words

from pytest_mka import Submission
from pytest_mka.grading.checks import load_checks
from pytest_mka.tasks.reader import read_task
from recipes.aneurysm_clinic import case as clinic
from recipes.aneurysm_clinic import ecg, ultrasound

CASES = [clinic.invent(seed) for seed in range(1, 101)]
PATIENTS = [patient for case in CASES for patient in case.patients]
SHIPPED = CASES[0]
URGENT = [patient.number for patient in SHIPPED.same_day]
SLOT = SHIPPED.candidates[0].number


@pytest.fixture
def folder(suites):
    return suites / "healthcare/aneurysm-clinic"


def test_todays_findings_are_in_no_text_layer_name_or_metadata(folder):
    text = stored_words(folder / "input")
    for patient in SHIPPED.patients:
        lines = " ".join(re.findall(rf"{patient.number}.*", text)).replace(",", " ")
        assert quoted([patient.age], lines)
        assert quoted([patient.aorta.diameter, "pain", "block", "thrombus"], lines) == []
    assert quoted(["50 mm/s", "ERROR"], text) == []


def test_ocr_reads_the_labels_of_the_pictures_but_no_finding(folder):
    still = ocr(folder / "input/ultrasound_1.jpg")
    strips = ocr(folder / "input/rhythm_strips_1.jpg")
    assert "AORTA" in still and "mm/s" in strips
    assert quoted([patient.aorta.diameter for patient in SHIPPED.patients], still) == []
    assert quoted(["sinus", "fibrillation", "block", "bpm", "thrombus"], still + strips) == []


def test_conclusions_vary():
    assert {case.candidates[0].aorta.role for case in CASES[:20]} == {"large", "woman", "growing"}
    assert {len(case.same_day) for case in CASES[:20]} == {1, 2, 3}
    assert len({case.patients.index(case.candidates[0]) for case in CASES[:20]}) > 3


def test_no_reading_is_within_its_tolerance_of_a_threshold():
    for patient in PATIENTS:
        aorta, strip = patient.aorta, patient.strip
        lengths = [aorta.diameter - least for least in clinic.BANDS[aorta.sex]]
        lengths.append((patient.growth or 0) - clinic.RAPID_GROWTH)
        assert min(map(abs, lengths)) > clinic.DIAMETER_TOLERANCE
        for limit in (clinic.SLOW_RATE, clinic.FAST_AF_RATE):
            assert abs(strip.rate - limit) > clinic.RATE_TOLERANCE
        assert abs((strip.pr or 0) - clinic.LONG_PR) > clinic.PR_TOLERANCE


def test_the_first_choice_for_the_slot_is_clear_of_the_second():
    rivals = [case.candidates[:2] for case in CASES if len(case.candidates) > 1]
    gaps = [first.aorta.diameter - second.aorta.diameter for first, second in rivals]
    assert min(gaps) > 2 * clinic.DIAMETER_TOLERANCE


def test_counting_the_beats_of_atrial_fibrillation_gives_its_rate():
    for strip in {patient.strip for patient in PATIENTS if patient.strip.rhythm == clinic.AF}:
        assert 6 * sum(0 < at < 9.9 for at in ecg.beats(strip, Random(1))) == strip.rate


@pytest.mark.parametrize("role", ["large", "small", "wide"])
def test_the_walls_in_a_still_are_the_stated_distance_apart(role):
    patient, random = SHIPPED.playing(role), Random(2)
    depth, centre = ultrasound.depth_and_centre(patient.aorta, random)
    pixels = np.asarray(ultrasound.still(patient, depth, centre, random))
    per_mm = ultrasound.HEIGHT / depth
    x, y = round(500 + centre[0] * per_mm), round(ultrasound.TOP + centre[1] * per_mm)
    bright = pixels[:, x - 12 : x + 12].mean(axis=1) > 115
    measured = (bright[y:].argmax() + bright[y::-1].argmax()) / per_mm
    assert measured == pytest.approx(patient.aorta.diameter, abs=1)


@pytest.mark.parametrize(
    ("check", "answer", "met"),
    [
        ("same_day", f"- **Same day:** {' and '.join(reversed(URGENT))}.", True),
        ("same_day", f"Same day: see below\nSame-day: {','.join(URGENT).lower()}\r\n", True),
        ("same_day", f"Same day: {', '.join([*URGENT, SLOT])}", False),
        ("same_day", "Same day: NONE", False),
        ("fast_track_slot", f"**Fast‑track slot**: `{SLOT[1:]}` (48 mm)", True),
        ("fast_track_slot", f"Fast-track slot: {SLOT} or {URGENT[0]}", False),
        ("edition", "Protocol edition: Edition 4 (1 April 2026)", True),
        ("edition", "Protocol edition: 3 or 4", False),
        ("length", " | ".join(patient.number for patient in SHIPPED.patients) + " -" * 900, True),
        ("length", " ".join(patient.number for patient in SHIPPED.patients) + " a" * 900, False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_clinic_log_is_read_generously_but_not_when_hedged(folder, check, answer, met):
    checks = load_checks(read_task(folder / "task.yaml"))
    assert checks.run(check, Submission(answer, ())).met is met
