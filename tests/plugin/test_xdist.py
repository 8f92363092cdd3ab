import threading

import pytest

from harness.scripts import finish, grade, shell, steps


def test_four_workers_run_four_agents_at_once_each_exactly_once(project):
    for number in range(8):
        project.task(f"domain{number % 2}/task{number}")
    project.grader.script = lambda seen: grade("ab" if "domain0" in seen.prompts[0] else "c")(seen)
    # No agent gets its first reply until three others are waiting for theirs.
    four_at_once = threading.Barrier(4, timeout=120)
    work = steps(shell("echo x > output/x.txt"), finish())
    project.agent.script = lambda seen: (seen.turn or four_at_once.wait(), work(seen))[1]

    parallel = project.run("-n4", "-rA")

    briefs = sorted(seen.prompts[0] for seen in project.agent.conversations)
    assert len(briefs) == len(set(briefs)) == len(project.grader.conversations) == 8
    parallel.stdout.fnmatch_lines(["mka: run carbon: 8 new attempts to pay for*"])
    results = project.results
    project.agent.script = work
    serial = project.run("-rA", "--mka-run=serial")
    assert outcomes(parallel) == outcomes(serial)
    assert len(outcomes(serial)) == 24
    assert (results["wsr"], results["verdicts"]) == (
        project.results["wsr"],
        project.results["verdicts"],
    )


def outcomes(result):
    return sorted(
        line for line in result.outlines if line.startswith(("PASSED", "FAILED", "XFAIL"))
    )


def test_each_repeat_is_its_own_unit_of_work(project):
    project.task()
    together = threading.Barrier(2, timeout=120)
    project.agent.script = lambda seen: (together.wait(), finish())[1]
    project.grader.script = grade(unmet="c")
    result = project.run("-n2", "--mka-repeat=2", "--mka-fail-under=regression=60")
    result.assert_outcomes(passed=4, failed=2)
    assert result.ret == pytest.ExitCode.OK


def test_other_tests_are_grouped_as_dist_asks(project):
    project.task()
    tests = """
        import os, pytest
        @pytest.mark.parametrize("n", range(6))
        def test_where(n):
            with open("workers", "a") as log:
                print(os.environ["PYTEST_XDIST_WORKER"], file=log)
    """
    project.pytester.makepyfile(test_plain=tests)
    project.run("-n2", "--dist=loadfile").assert_outcomes(passed=9)
    assert len(set((project.path / "workers").read_text().split())) == 1


def test_dist_each_is_refused(project):
    project.task()
    result = project.run("-n2", "--dist=each")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*--dist each would run every task on every worker*"])
    assert project.agent.requests == []


def test_it_works_with_xdist_switched_off(project):
    project.task()
    project.run("-pno:xdist").assert_outcomes(passed=3)
