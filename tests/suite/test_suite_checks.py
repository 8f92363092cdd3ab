"""The checks take any right way of writing a value, and no wrong one."""

import runpy

import pytest

from pytest_mka import Submission


@pytest.fixture
def plan_checks(suites):
    return runpy.run_path(str(suites / "construction/floor-plan-review/checks.py"))


@pytest.mark.parametrize(
    ("check", "answer"),
    [
        ("revision", "Revision reviewed: D"),
        ("revision", "- **Revision reviewed:** Rev. D (2 October)"),
        ("revision", "Revision reviewed: A-101 revision D\r\n"),
        ("occupant_load", "2. Hall occupant load: 65 persons"),
        ("corridor_width", "Narrowest corridor width: 1,050 mm"),
        ("corridor_width", "Narrowest corridor width: ~1040mm"),
        ("decision", "Decision: see below\n\n`Decision: Resubmit`"),
        ("decision", "Decision: RESUBMIT to mend three faults"),
    ],
)
def test_a_right_register_line_is_met(plan_checks, check, answer):
    plan_checks[check](Submission(answer, ()))


@pytest.mark.parametrize(
    ("check", "answer"),
    [
        ("revision", "Revision reviewed: C"),
        ("revision", "Revision reviewed: Dunno"),
        ("revision", "Revision reviewed: D or C"),
        ("occupant_load", "Hall occupant load: 32"),
        ("occupant_load", "Hall occupant load: 66-130"),
        ("corridor_width", "Narrowest corridor width: 1800 mm"),
        ("corridor_width", "Narrowest corridor width: 1050 mm to 1800 mm"),
        ("decision", "Decision: RESUBMIT\nDecision: APPROVE"),
        ("decision", "Decision: RESUBMIT or APPROVE"),
        ("decision", ""),
    ],
)
def test_a_wrong_or_hedged_register_line_is_not_met(plan_checks, check, answer):
    with pytest.raises(AssertionError):
        plan_checks[check](Submission(answer, ()))


def test_a_typed_number_in_a_formula_is_not_live(suites):
    reference = runpy.run_path(str(suites / "finance/covenant-model/checks.py"))["REFERENCE"]
    live = ["=D12/D9", "=ROUND($D$12/$D$9,2)", "=NetDebt/EBITDA", "='My sheet'!B2"]
    typed = ["=3.82", "=29302/7675", "=ROUND(3.82,2)", "=382E-2"]
    assert [formula for formula in live + typed if reference.search(formula)] == live
