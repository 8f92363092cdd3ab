"""The numbers behind each task, over many seeds and without drawing."""

from recipes.covenant_model import case as covenant
from recipes.floor_plan_review import case as plan
from recipes.floor_plan_review import layout

SEEDS = range(1, 301)
LOANS = [covenant.invent(seed) for seed in SEEDS]
PLANS = [plan.invent(seed) for seed in SEEDS]


def test_covenant_conclusions_vary_within_a_few_seeds():
    for name in ("Leverage", "Minimum cash"):
        assert {case.september.results[name] for case in LOANS[:8]} == {"PASS", "BREACH"}


def test_no_covenant_is_within_its_tolerance_of_the_threshold():
    for period in (case.september for case in LOANS):
        assert abs(period.leverage - period.limit) > 2 * covenant.RATIO_TOLERANCE
        assert abs(period.cover - covenant.MINIMUM_COVER) > covenant.RATIO_TOLERANCE
        assert abs(period.lowest_cash - covenant.MINIMUM_CASH) > 2 * covenant.CHART_TOLERANCE
        assert abs(period.headroom) > 2 * covenant.HEADROOM_TOLERANCE


def test_missing_the_pen_reverses_the_leverage_result():
    for case in LOANS:
        assert case.as_printed.results["Leverage"] != case.september.results["Leverage"]


def test_the_loan_was_sound_in_june_and_the_cap_bites_in_september():
    for case in LOANS:
        assert set(case.june.results.values()) == {"PASS"}
        assert case.september.total("exceptional") > covenant.EXCEPTIONAL_CAP


def test_the_lowest_friday_stands_out_on_the_chart():
    for case in LOANS:
        lowest, next_lowest = sorted(case.weekly_cash)[:2]
        assert next_lowest - lowest > 2 * covenant.CHART_TOLERANCE


def test_plan_conclusions_vary_within_a_few_seeds():
    assert {case.decision for case in PLANS[:20]} == {"APPROVE", "RESUBMIT"}
    for clause in plan.CLAUSES:
        assert {case.complies[clause] for case in PLANS[:20]} == {True, False}


def test_no_measurement_is_within_its_tolerance_of_the_threshold():
    largest_hall = plan.SINGLE_EXIT_LOAD * plan.AREA_PER_PERSON
    for case in PLANS:
        design = case.design
        assert abs(design.hall_area - largest_hall) > plan.AREA_TOLERANCE
        assert abs(design.occupant_load - plan.SINGLE_EXIT_LOAD) > plan.LOAD_TOLERANCE
        assert abs(design.corridor_mm - plan.MINIMUM_CORRIDOR_MM) > plan.CORRIDOR_TOLERANCE_MM
        assert abs(design.dead_end - case.dead_end_limit) > plan.DEAD_END_TOLERANCE


def test_the_superseded_plan_reverses_two_clauses():
    for case in PLANS:
        misread = plan.Case(case.superseded, case.design, case.sprinklered)
        assert set(misread.failed) ^ set(case.failed) == {"4.2", "4.3"}


def test_the_hall_is_the_only_room_near_the_limit_for_one_exit():
    for case in PLANS:
        rooms = layout.rooms(case.design)
        del rooms["Hall"]
        largest = max(
            (room.east - room.west) * (room.south - room.north) for room in rooms.values()
        )
        assert largest / 2.0 < 40
