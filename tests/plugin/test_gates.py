import pytest

from harness.project import RUBRIC
from harness.scripts import Refuse, grade

OK, FAILED = pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED


def gates(*typed):
    return [f"--mka-fail-under={gate}" for gate in typed]


@pytest.fixture
def graded(project):
    """Regression WSR 60%, regression pass rate 50%, Climb WSR 0% and Overall WSR 30%."""
    project.task()
    project.grader.script = grade(unmet="ac")
    return project


def test_gates_decide_the_exit_status_and_speak_last(graded):
    for typed, status, last in [
        (["regression=60"], OK, "passed: regression WSR 60.0% reaches 60%"),
        (["regression=60.01"], FAILED, "FAILED: regression WSR 60.0% is below 60.01%"),
        (["regression-pass-rate=55"], FAILED, "FAILED: regression pass rate 50.0% is below 55%"),
        (["climb=0", "overall=30%"], OK, "passed: overall WSR 30.0% reaches 30%"),
        (["climb=2", "overall=30"], FAILED, "passed: overall WSR 30.0% reaches 30%"),
    ]:
        result = graded.run(*gates(*typed))
        assert (result.ret, result.outlines[-1]) == (status, f"mka gate {last}")
        result.assert_outcomes(passed=1, failed=1, xfailed=1)


def test_without_a_gate_the_status_is_pytests_own(graded):
    assert graded.run().ret == FAILED
    assert graded.run("-m", "climb").ret == OK


def test_a_gate_can_be_set_in_the_ini_file(graded):
    graded.ini("mka_fail_under = regression=50 overall=90")
    assert graded.run().ret == FAILED
    assert graded.run(*gates("regression=50")).ret == OK


def test_another_tests_failure_still_fails(graded):
    graded.pytester.makepyfile("def test_other(): assert False")
    result = graded.run(*gates("regression=50"))
    assert (result.ret, result.outlines[-1][:15]) == (FAILED, "mka gate passed")


def test_a_gate_covers_only_the_selection(graded):
    graded.run()
    result = graded.run("-k", "test_criterion[b]", *gates("regression=100"))
    assert result.ret == OK
    result.stdout.fnmatch_lines(["Partial score: 1 of 3 criteria judged (2 deselected)."])
    assert list(graded.verdicts) == ["b"]
    assert len(graded.run_results()["verdicts"]) == 3


@pytest.mark.parametrize(
    ("extra", "status", "why"),
    [
        (["-m", "climb"], FAILED, "no criteria of that split were selected"),
        (["-k", "nothing"], pytest.ExitCode.NO_TESTS_COLLECTED, "no criteria of that split"),
        (["--mka-grader=none"], FAILED, "a score is missing for 2 of its 2 criteria"),
        (["--mka-grader=none", "-k", "test_criterion[b]"], FAILED, "for 1 of its 1 criterion. "),
        (["--mka-grader=none"], FAILED, "on the checks alone with -m mka_check"),
    ],
)
def test_a_gate_over_nothing_fails(graded, extra, status, why):
    result = graded.run(*gates("regression=0"), *extra)
    assert result.ret == status
    assert why in result.outlines[-1]


def test_a_gate_fails_when_no_agent_was_named(graded):
    assert graded.pytester.runpytest(*gates("overall=0")).ret == FAILED


def test_a_run_cut_short_passes_no_gate(graded):
    graded.grader.script = grade(unmet="b")
    result = graded.run("-x", *gates("overall=0"))
    assert result.ret == FAILED
    assert graded.results["complete"] is False
    assert graded.verdicts["c"]["status"] == "unfinished"


def test_an_error_takes_its_attempt_out_of_the_means_and_fails_the_gate(project):
    project.task()
    project.task("science/gel", rubric=RUBRIC[1:])
    project.grader.script = lambda s: Refuse(400) if "gel" in s.prompts[0] else grade("a")(s)

    result = project.run(*gates("climb=0"))

    assert result.ret == FAILED
    result.assert_outcomes(passed=2, xfailed=1, errors=2)
    assert (project.results["wsr"]["overall"], project.results["complete"]) == (0.5, False)
    result.stdout.fnmatch_lines(["INCOMPLETE: 1 attempt has no score (criteria: 2 errored)*"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (gates("regression=0.95"), "*Did you mean regression=95?*"),
        (gates("regresion=95"), "*Did you mean 'regression'?"),
        (gates("95"), "*not METRIC=PERCENT*"),
        (gates("climb=nan"), "*from 0 to 100."),
        (gates("climb=101"), "*from 0 to 100."),
        ([*gates("climb=50"), "--lf"], "*Leave out --lf*"),
        (["--mka-model=carbn"], "*--mka-model: *Did you mean 'carbon'?"),
        (["--mka-effort=max"], "*gemini-4-carbon has no effort 'max'*"),
        (["--mka-grader-effort=minimal"], "*gpt-6-luna has no effort 'minimal'*"),
        (["--mka-votes=2"], "*could tie*"),
        (["--mka-repeat=0"], "*--mka-repeat: *above 0."),
        (["--mka-timeout=soon"], "*not a duration*"),
        (["--mka-budget=-1"], "*not an amount*"),
        (["--mka-run=../out"], "*cannot name a folder*"),
        (["--mka-store=."], "*holds the project*"),
        (["--mka-json=suite"], "*is a folder*"),
        (["--mka-agent=refrence"], "*Did you mean 'reference'?"),
        (["-o", "mka_max_turns=many"], "*mka_max_turns in *tox.ini: *"),
    ],
)
def test_a_wrong_option_is_refused_with_its_hint(graded, arguments, message):
    result = graded.run(*arguments)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([message])
    assert graded.agent.requests == []
