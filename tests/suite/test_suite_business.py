"""The workforce plan: its numbers over many seeds, what its pictures hide, and its formulas."""

import subprocess
from collections import Counter
from random import Random

import openpyxl
import pytest
from without_eyes import ocr, quoted, stored_words

from recipes.workforce_plan import case as plan

CASES = [plan.invent(seed) for seed in range(1, 101)]


@pytest.fixture
def inputs(suites):
    return suites / "business/workforce-plan/input"


def follow_one_claim(process, random):
    route, place = plan.ROUTES[process.product], 0
    while place < len(route):
        key, place = route[place], place + 1
        if key in process.steps:
            yield key
            continue
        turns_off = random.random() < process.shares[key] / 100
        if key == "exit" and turns_off:
            return
        if key == "option" and not turns_off:
            place += 1
        if key == "loop" and turns_off:
            place = route.index(process.returns_to)


def test_the_budget_and_the_teams_come_out_differently_within_20_seeds():
    assert {case.verdict for case in CASES[:20]} == {"WITHIN", "OVER"}
    assert {case.shortest for case in CASES[:20]} == set(plan.TEAMS)
    assert {case.spare for case in CASES[:20]} == {plan.INTAKE, plan.PAYMENTS}


def test_no_shortfall_is_within_its_tolerance_of_another_recruit():
    for case in CASES:
        gaps = sorted(map(case.gap, plan.TEAMS))
        assert min(abs(gap - round(gap)) for gap in gaps) > 3 * plan.FTE_TOLERANCE
        assert gaps[0] < 0 < gaps[1] < gaps[2] - 3 * plan.FTE_TOLERANCE
        assert 5_000 < abs(case.headroom) < min(map(plan.annual_cost, plan.TEAMS))


def test_missing_the_pen_reverses_the_result():
    assert all(case.as_printed.verdict != case.verdict for case in CASES)


def test_visits_agree_with_claims_followed_through_the_maps():
    random, claims = Random(0), 20_000
    for process in (process for case in CASES[:3] for process in case.processes.values()):
        visits = Counter(code for _ in range(claims) for code in follow_one_claim(process, random))
        for code in process.steps:
            assert visits[code] / claims == pytest.approx(process.visits(code), abs=0.015)


def test_steps_and_growth_are_only_in_pictures(inputs):
    case, text = CASES[0], stored_words(inputs)
    steps = [step for process in case.processes.values() for step in process.steps.values()]
    hidden = [*(step.name for step in steps), *(step.code for step in steps), "stretch", "D.K."]
    assert quoted([*hidden, case.cost, f"{case.required(plan.ASSESSMENT):.1f}"], text) == []
    assert quoted([case.budget], text)


def test_ocr_gives_the_same_scale_for_both_scenarios_and_no_growth_rate(inputs):
    text = ocr(inputs / "claims_outlook.png")
    assert quoted(["Central scenario", "Stretch scenario"], text)
    rates = [f"{rate}%" for rates in CASES[0].growth.values() for rate in rates]
    assert quoted(rates, text) == []


def test_the_printed_time_flows_through_the_reference_to_every_figure_of_its_twin(inputs, tmp_path):
    book = openpyxl.load_workbook(inputs.parent / "reference/workforce_plan.xlsx")
    [row] = (row for row in book["Steps"].iter_rows() if row[1].value == plan.AMENDED)
    row[4].value = CASES[0].printed_minutes
    # This stores no results, so LibreOffice must calculate them all.
    book.save(tmp_path / "flexed.xlsx")
    office = ["soffice", f"-env:UserInstallation={tmp_path.as_uri()}/user", "--convert-to", "xlsx"]
    subprocess.run([*office, "--outdir", "out", "flexed.xlsx"], cwd=tmp_path, check=True)
    twin = figures(inputs.parent / "flawed/missed-pen/workforce_plan.xlsx")
    assert figures(tmp_path / "out/flexed.xlsx") == pytest.approx(twin)
    assert twin["Summary", "B12"] != CASES[0].verdict


def figures(path):
    sheets = (sheet for sheet in openpyxl.load_workbook(path, data_only=True))
    cells = (cell for sheet in sheets if sheet.title != "Notes" for row in sheet for cell in row)
    return {(c.parent.title, c.coordinate): c.value for c in cells if c.value is not None}
