"""The covenant task: its numbers over many seeds, what its pictures hide, and its checks."""

from dataclasses import replace
from shutil import copytree

import openpyxl
import pytest
from suite_trials import judge_one
from without_eyes import ocr, quoted, stored_words

from recipes.covenant_model import case as covenant

CASES = [covenant.invent(seed) for seed in range(1, 1001)]


@pytest.fixture
def folder(suites):
    return suites / "finance/covenant-model"


def test_conclusions_vary_within_20_seeds():
    cases = CASES[:20]
    for name in ("Leverage", "Minimum cash"):
        assert {case.september.results[name] for case in cases} == {"PASS", "BREACH"}
    assert {bool(case.september.breached) for case in cases} == {True, False}
    assert {case.cap_raised for case in cases} == {True, False}


def test_no_figure_is_within_its_tolerance_of_a_threshold():
    for period in (case.september for case in CASES):
        gaps = [period.leverage - floor for floor in covenant.MARGINS]
        gaps += [period.stressed(fall) - period.limit for fall in covenant.FALLS]
        gaps.append(period.cover - covenant.MINIMUM_COVER)
        assert min(map(abs, gaps)) > 2 * covenant.RATIO_TOLERANCE
        assert abs(period.lowest_cash - covenant.MINIMUM_CASH) > 2 * covenant.CHART_TOLERANCE
        assert abs(period.headroom) > 2 * covenant.HEADROOM_TOLERANCE


def test_misjudging_either_pen_alteration_reverses_the_leverage_result():
    for case in CASES:
        period = case.september
        altered = replace(period, debt=replace(period.debt, revolver=case.altered_revolver))
        for misread in (case.as_printed, altered):
            assert misread.results["Leverage"] != period.results["Leverage"]


def test_the_loan_was_sound_in_june_and_either_cap_bites_in_september():
    for case in CASES:
        assert case.june.breached == []
        assert case.june.debt.revolver > 0
        assert case.september.total("exceptional") > covenant.RAISED_CAP


def test_the_lowest_friday_stands_out_on_the_chart():
    for case in CASES:
        lowest, next_lowest = sorted(case.weekly_cash)[:2]
        assert next_lowest - lowest > 2 * covenant.CHART_TOLERANCE


def test_the_deciding_figures_are_only_in_pictures(folder):
    case, text = CASES[0], stored_words(folder / "input")
    period, quarter = case.september, case.quarters[-1]
    hidden = [quarter.operating_profit, quarter.cost_of_sales, abs(case.stock_adjustment)]
    hidden += [period.ebitda, period.debt.net, period.debt.revolver, f"{period.leverage:.2f}"]
    hidden += [period.lowest_cash, case.lowest_friday, "stock count", "escrow", "declined"]
    assert quoted([*hidden, covenant.RAISED_CAP], text) == []
    assert quoted([case.june.debt.revolver], text)


def test_ocr_does_not_give_the_lowest_cash(folder):
    text = ocr(folder / "input/treasury_chart.png")
    assert quoted(["Current accounts only"], text)
    lowest, tolerance = CASES[0].september.lowest_cash, covenant.CHART_TOLERANCE
    assert quoted(range(lowest - tolerance, lowest + tolerance + 1), text) == []


def test_checks_take_other_right_formulas_and_no_disguised_numbers(folder, tmp_path):
    work = copytree(folder / "reference", tmp_path / "work")
    period, path = CASES[0].september, work / "covenant_model.xlsx"
    book = openpyxl.load_workbook(path)
    sheet = book["Covenants"]
    sheet["D9"], sheet["D12"] = "=SUM($D$5:$D$7)-Covenants!D8", "=SUM(D10,-D11)"
    sheet["D29"] = period.margin
    sheet["D14"] = f"=ROUND({period.debt.net}/{period.ebitda},4)"
    sheet["D22"] = '=IF(TRUE,"PASS","BREACH")'
    # openpyxl stores no results, so the figures come from working out the reference's formulas.
    book.save(path)
    verdicts = judge_one(folder, work, tmp_path)
    unmet = {name for name, verdict in verdicts.items() if not verdict["met"]}
    assert unmet == {"ratios-live", "results-live"}
