import pytest

from harness.scripts import finish, shell, steps
from pytest_mka.records.spend import Tokens

A_DOLLAR = Tokens(input=250_000)


@pytest.fixture
def costly(project):
    """Each attempt is four requests at a dollar each."""
    project.agent.usage = lambda seen: A_DOLLAR
    project.agent.script = steps(*[shell("echo x >> output/x")] * 3, finish())
    return project


def test_an_attempt_stopped_by_the_budget_is_unfinished_and_resumes(costly):
    costly.task()
    result = costly.run("--mka-budget=2", "--mka-fail-under=overall=0")
    assert (result.ret, len(costly.agent.requests)) == (pytest.ExitCode.INTERRUPTED, 2)
    assert {verdict["status"] for verdict in costly.results["verdicts"]} == {"unfinished"}
    assert (costly.results["wsr"]["overall"], costly.attempt["cost_usd"]) == (None, 2)
    result.stdout.fnmatch_lines(
        ["*Paid now: $2.00.", "*budget of $2 is spent*", "mka gate FAILED*"]
    )

    costly.run("--mka-budget=2.5").assert_outcomes(passed=3)
    assert [seen.turn for seen in costly.agent.requests] == [2, 3]
    assert (costly.attempt["turns"], costly.attempt["cost_usd"]) == (4, 4)


def test_the_budget_holds_across_workers(costly):
    for number in range(6):
        costly.task(f"finance/t{number}")
    result = costly.run("-n3", "--mka-budget=7")
    assert result.ret == pytest.ExitCode.INTERRUPTED
    assert 7 <= len(costly.agent.requests) <= 7 + 2


def test_stored_work_is_reported_with_no_budget_at_all(costly):
    costly.task()
    costly.run()
    costly.run("--mka-budget=0").assert_outcomes(passed=3)


@pytest.mark.parametrize("role", ["model", "grader"])
def test_a_budget_is_refused_with_an_unknown_price(costly, role):
    costly.task()
    result = costly.run("--mka-budget=5", **{role: "chat:tiny"})
    assert (result.ret, costly.agent.requests) == (pytest.ExitCode.USAGE_ERROR, [])
    result.stderr.fnmatch_lines(["*chat:tiny: --mka-budget needs a price*"])
