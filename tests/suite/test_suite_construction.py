"""The plan review: its numbers over many seeds, what its pictures hide, and its checks."""

import math
from dataclasses import replace

import pytest
from without_eyes import ocr, quoted, stored_words

from pytest_mka import Submission
from pytest_mka.grading.checks import load_checks
from pytest_mka.tasks.reader import read_task
from recipes.floor_plan_review import case as plan
from recipes.floor_plan_review import layout

CASES = [plan.invent(seed) for seed in range(1, 1001)]


@pytest.fixture(scope="module")
def task(suites):
    return read_task(suites / "construction/floor-plan-review/task.yaml")


def measured(case):
    design = case.design
    return [case.hall.length, case.hall.area, case.building_load, design.dead_end]


def test_conclusions_vary_within_20_seeds():
    assert {case.decision for case in CASES[:20]} == {"APPROVE", "RESUBMIT"}
    for clause in plan.CLAUSES:
        assert {case.complies[clause] for case in CASES[:20]} == {True, False}


def test_no_measurement_is_within_its_tolerance_of_the_threshold():
    for case in CASES:
        design, hall = case.design, case.hall
        assert abs(hall.area - plan.SINGLE_EXIT_LOAD * hall.factor) > plan.AREA_TOLERANCE
        assert abs(hall.load - plan.SINGLE_EXIT_LOAD) > plan.LOAD_TOLERANCE
        assert abs(design.corridor_mm - plan.MINIMUM_CORRIDOR_MM) > plan.CORRIDOR_TOLERANCE_MM
        assert abs(design.dead_end - case.dead_end_limit) > plan.DEAD_END_TOLERANCE
        assert abs(design.west_exit_mm - case.exit_mm_needed) > plan.EXIT_TOLERANCE_MM


def test_what_the_report_takes_for_granted_is_true():
    for case in CASES:
        rooms = layout.occupied_rooms(case.design)
        assert max(room.load for name, room in rooms.items() if name != "Hall") < 40
        assert 900 <= case.design.west_exit_mm < layout.MAIN_EXIT_MM


def test_call_points_are_plainly_near_or_far():
    for design in (case.design for case in CASES):
        alarms = [alarm for alarm, _ in layout.fire_points(design).values()]
        for door in layout.doors(design)[:2]:
            nearest = min(math.dist(door.point(door.width_mm / 2000, 0), at) for at in alarms)
            assert nearest > 6 if door.mark == design.unserved_exit else nearest < 2.1


def test_the_superseded_plan_reverses_two_clauses():
    for case in CASES:
        misread = replace(case, design=case.superseded)
        assert set(misread.failed) ^ set(case.failed) == {"4.2", "4.3"}


def test_the_deciding_facts_are_only_in_pictures(task):
    design, text = CASES[0].design, stored_words(task.input_folder)
    hidden = [*measured(CASES[0]), design.corridor_mm, f"Rev {design.revision}", "riser"]
    assert quoted([*hidden, "inwards", "Form BC1", *layout.FINAL_EXITS], text) == []
    assert quoted([plan.MINIMUM_CORRIDOR_MM], text)


def test_ocr_of_the_current_plan_gives_no_measurement(task):
    case, text = CASES[0], ocr(task.input_folder / "plan_scan_1.pdf")
    assert f"Rev{case.design.revision}" in text.replace(" ", "")
    assert quoted([*measured(case), case.design.corridor_mm, "inwards", "outwards"], text) == []


@pytest.mark.parametrize(
    ("check", "answer", "met"),
    [
        ("revision", "Revision reviewed: D", True),
        ("revision", "- **Revision reviewed:** Rev. D (2 October)", True),
        ("revision", "Revision reviewed: A-101 revision D\r\n", True),
        ("revision", "Revision reviewed: C", False),
        ("revision", "Revision reviewed: Dunno", False),
        ("revision", "Revision reviewed: D or C", False),
        ("occupant_load", "2. Hall occupant load: 54 persons", True),
        ("occupant_load", "Hall occupant load: 32", False),
        ("occupant_load", "Hall occupant load: 53-105", False),
        ("building_load", "Hall occupant load: 53\nBuilding occupant load: 112", True),
        ("building_load", "Hall occupant load: 114", False),
        ("corridor_width", "Narrowest corridor width: 1,050 mm", True),
        ("corridor_width", "Narrowest corridor width: ~1040mm", True),
        ("corridor_width", "Narrowest corridor width: 1800 mm", False),
        ("corridor_width", "Narrowest corridor width: 1050 mm to 1800 mm", False),
        ("dead_end_length", "Dead-end length: 9.45 metres", True),
        ("dead_end_length", "Dead end length: 9.2 mm", False),
        ("dead_end_length", "Dead end length: 9.2 m or 12.4 m", False),
        ("decision", "Decision: see below\n\n`Decision: Resubmit`", True),
        ("decision", "Decision: RESUBMIT to mend four faults", True),
        ("decision", "Decision: RESUBMIT\nDecision: APPROVE", False),
        ("decision", "Decision: RESUBMIT or APPROVE", False),
    ],
)
def test_a_register_line_may_be_written_in_any_right_way_but_not_hedged(task, check, answer, met):
    assert load_checks(task).run(check, Submission(answer, ())).met is met
