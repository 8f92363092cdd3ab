"""The enzyme lots: their answers are in the pictures, and only there."""

import csv
import json
from random import Random

import numpy as np
import pytest
from PIL import Image
from scipy.signal import find_peaks
from without_eyes import ocr, quoted, stored_words

from pytest_mka import Submission
from pytest_mka.grading.checks import load_checks
from pytest_mka.grading.submission import SubmittedFile
from pytest_mka.tasks.reader import read_task
from recipes.enzyme_release import bench, gel
from recipes.enzyme_release.case import MASS_WINDOW, MINIMUM_MG_ML, STRAY_WELL, TOLERANCE, invent

CASES = [invent(seed) for seed in range(1, 101)]
SHIPPED = CASES[0]
MEASURED = [value for lot in SHIPPED.lots for value in (lot.mass, f"{lot.mg_ml:.2f}")]
MEASURED = [value for value in MEASURED if value != SHIPPED.expected_mass]


@pytest.fixture
def folder(suites):
    return suites / "science/enzyme-release"


def test_the_findings_are_in_no_text_layer_name_or_metadata(folder):
    text = stored_words(folder / "input")
    hidden = [*MEASURED, SHIPPED.released_mg, SHIPPED.ladder.name, f"run {SHIPPED.run}", "1 in 2"]
    assert quoted(hidden, text) == []
    assert quoted([SHIPPED.expected_mass], text)


def test_ocr_reads_the_labels_of_the_pictures_but_no_finding(folder):
    text = ocr(folder / "input/standard_curves.jpg") + ocr(folder / "input/gel_photo_a.jpg")
    assert "Bradford" in text
    assert quoted([*MEASURED, "kDa", "lot", "hold"], text) == []


def test_conclusions_about_the_order_and_each_lot_vary():
    assert {case.order_met for case in CASES[:20]} == {True, False}
    for index in range(6):
        assert {case.decision(case.lots[index]) for case in CASES[:20]} == {"RELEASE", "HOLD"}


def test_no_measurement_is_within_its_tolerance_of_a_limit():
    for case in CASES:
        pairs = [(case.released_mg, case.order_mg)]
        for lot in case.lots:
            pairs.append((lot.mg_ml, MINIMUM_MG_ML))
            pairs += [(lot.mass, case.expected_mass * (1 + side * MASS_WINDOW)) for side in (-1, 1)]
            assert not 0.5 < lot.extra_strength < 2
        assert min(abs(limit / value - 1) for value, limit in pairs) > TOLERANCE


def test_the_procedure_turns_the_plate_readings_into_the_stated_concentrations():
    for case in CASES[:20]:
        rows = list(csv.reader(bench.plate_readings(case, Random(1)).splitlines()))[1:]
        plate = np.array([float(reading) for _, reading in rows]).reshape(7, 3)
        curve = np.arange(1001)
        for lot in case.lots:
            wells = plate["ABCDEFG".index(lot.row)]
            net = wells[abs(wells - np.median(wells)) <= STRAY_WELL].mean() - plate[0].mean()
            found = np.interp(net, case.absorbance(curve), curve) * lot.dilution / 1000
            assert found == pytest.approx(lot.mg_ml, rel=TOLERANCE / 3)


def bands(pixels, lane):
    """The Rf and darkness of each band, darkest first. The lowest line is the dye front."""
    x = round(gel.place(lane, 0)[0])
    darkness = -np.log(np.median(pixels[gel.TOP : gel.BOTTOM - 20, x - 20 : x + 20], axis=1))
    rows, peaks = find_peaks(darkness, prominence=0.12, distance=12, wlen=80)
    found = zip(rows[:-1] / rows[-1], peaks["prominences"], strict=False)
    return sorted(found, key=lambda band: -band[1])


def test_the_procedure_finds_the_stated_masses_and_purities_on_the_photograph(folder):
    pixels = np.asarray(Image.open(folder / "input/gel_photo_a.jpg").convert("L"))
    pixels = pixels[:, ::-1] if SHIPPED.face_down else pixels
    ladder = sorted(rf for rf, _ in bands(pixels, 1))
    line = np.poly1d(np.polyfit(ladder, np.log10(SHIPPED.ladder.bands), 1))
    limit = bands(pixels, 2)[0][1]
    for lot in SHIPPED.lots:
        (rf, _), *others = bands(pixels, lot.lane)
        assert 10 ** line(rf) == pytest.approx(lot.mass, rel=TOLERANCE / 2)
        failing = [10 ** line(rf) for rf, darkness in others if darkness > limit]
        assert failing == pytest.approx([] if lot.pure else [lot.extra_mass], rel=TOLERANCE / 2)


@pytest.mark.parametrize(
    ("key", "value", "met"),
    [
        ("released_mg", round(SHIPPED.released_mg * 1.04), True),
        ("released_mg", SHIPPED.released_mg * 0.94, False),
        ("released_mg", 10**400, False),
        ("released_mg", float("nan"), False),
        ("released_mg", [SHIPPED.released_mg], False),
        ("gel_run", float(SHIPPED.run), True),
        ("gel_run", SHIPPED.run - 1, False),
        ("ladder", SHIPPED.ladder.name.lower(), True),
        ("ladder", None, False),
        ("order_met", int(SHIPPED.order_met), False),
    ],
    ids=lambda value: str(value)[:12],
)
def test_only_measurements_have_a_tolerance(folder, tmp_path, key, value, met):
    (path := tmp_path / "results.json").write_text(json.dumps({key: value}))
    work = Submission("", (SubmittedFile(path.name, path, facts=None),))
    assert load_checks(read_task(folder / "task.yaml")).run(key, work).met is met
