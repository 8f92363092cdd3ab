"""Several attempts in flight in one process."""

import json
import os
import signal
import threading
import time

import pytest

from harness.processes import eventually, running
from harness.project import RUBRIC
from harness.scripts import finish, grade, shell, steps
from pytest_mka.records.spend import Tokens
from pytest_mka.sandbox import renders


def many(project, number, **keys):
    for each in range(number):
        project.task(f"finance/t{each}", **keys)


def task_of(seen):
    return int(seen.prompts[0].partition("finance/t")[2].partition(".")[0])


class Gauge:
    """Holds each first request until `size` are there, and notes the most that ever were."""

    def __init__(self, size):
        self._together, self._now, self.most = threading.Barrier(size, timeout=120), [], 0

    def __call__(self, seen):
        self._now.append(seen)
        self.most = max(self.most, len(self._now))
        self._together.wait()
        time.sleep(0.1)
        self._now.pop()
        return finish()


@pytest.mark.parametrize(("extra", "size"), [([], 3), (["-n2"], 6)])
def test_so_many_are_in_flight_in_each_process_and_each_is_done_once(project, extra, size):
    many(project, 6)
    project.agent.script = gauge = Gauge(size)
    project.grader.script = grade("a")
    project.run("--mka-concurrency=3", *extra).assert_outcomes(passed=12, xfailed=6)
    assert gauge.most == size
    assert sorted(map(task_of, project.agent.requests)) == list(range(6))
    assert project.run_results()["verdicts"] == project.results["verdicts"]


def test_tests_report_in_order_and_a_slow_one_holds_no_other_up(project):
    many(project, 5, rubric=RUBRIC[:1])
    project.agent.script = lambda seen: (
        task_of(seen) or eventually(lambda: len(project.grader.requests) == 4),
        finish(),
    )[1]
    result = project.run("--mka-concurrency=2", "-v")
    assert list(map(task_of, project.grader.requests)) == [1, 2, 3, 4, 0]
    result.stdout.fnmatch_lines([f"suite/finance/t{each}/*PASSED*" for each in range(5)])
    result.stdout.fnmatch_lines([f"mka: [[]{n + 1}/5] finance/t{n}: WSR 100*" for n in range(5)])


@pytest.mark.parametrize("extra", [[], ["-n2"]])
def test_x_starts_no_more_and_keeps_the_replies_in_flight(project, extra):
    many(project, 10)
    in_flight = 2 * (1 + bool(extra))
    project.pytester.makeconftest(
        "def pytest_runtest_logreport(report): report.failed and open('failed', 'w').close()"
    )

    def script(seen):
        if task_of(seen) == 0:
            assert eventually(lambda: len(project.agent.requests) >= in_flight)
            return finish()
        assert eventually((project.path / "failed").exists)
        time.sleep(2)
        return shell("sleep 30; touch output/late")

    project.agent.script, project.grader.script = script, grade("b")
    result = project.run("--mka-concurrency=2", "-x", *extra)
    assert result.parseoutcomes()["failed"] == 1
    begun = sorted(map(task_of, project.agent.requests))
    assert begun[:in_flight] == list(range(in_flight)) and len(begun) == len(set(begun)) <= 5
    assert project.results["complete"] is False
    turns = [attempt["turns"] for attempt in project.run_results()["attempts"]]
    assert sum(turns) == len(begun) and not list(project.store.rglob("late"))


@pytest.mark.parametrize("extra", [[], ["-n2"]])
def test_ctrl_c_ends_requests_and_commands_at_once_and_the_run_resumes(project, extra):
    many(project, 4)
    seconds, over = f"202.{os.getpid()}{len(extra)}", threading.Event()
    hang_once = shell(f"[ -e been ] || {{ touch been; sleep {seconds}; }}")
    work = steps(hang_once, finish())
    project.agent.script = lambda seen: (task_of(seen) % 2 or over.wait(200), work(seen))[1]
    with project.start("--mka-concurrency=4", *extra) as process:
        assert eventually(lambda: len(running(seconds)) == 2 and len(project.requests) == 4)
        os.killpg(process.pid, signal.SIGINT)
        output, _ = process.communicate(timeout=100)
    over.set()
    assert (process.returncode, "Traceback" in output) == (pytest.ExitCode.INTERRUPTED, False)
    assert eventually(lambda: not running(seconds))
    assert project.results["complete"] is False

    project.agent.script = steps(finish())
    project.run("--mka-concurrency=4").assert_outcomes(passed=12)
    assert sorted(seen.turn for seen in project.agent.requests) == [0, 0, 1, 1]


def test_the_budget_is_overrun_by_at_most_the_requests_in_flight(project):
    many(project, 8)
    project.agent.usage = lambda seen: Tokens(input=250_000)
    project.agent.script = steps(*[shell("true")] * 3, finish())
    result = project.run("--mka-concurrency=4", "--mka-budget=6")
    paid = len(project.agent.requests)
    assert (result.ret, 6 <= paid <= 6 + 3) == (pytest.ExitCode.INTERRUPTED, True)
    result.stdout.fnmatch_lines([f"*Paid now: ${paid}.00.", "*budget of $6 is spent*"])

    project.run("--mka-concurrency=8").assert_outcomes(passed=24)
    assert paid + len(project.agent.requests) == 32


def test_a_task_that_is_sure_to_be_skipped_is_not_begun_ahead(project):
    many(project, 3)
    project.pytester.makeconftest(
        """
        import pytest
        def pytest_collection_modifyitems(items):
            for item in items[3:]:
                item.add_marker(pytest.mark.skipif("t1" in item.nodeid, reason="disputed"))
        """
    )
    project.run("--mka-concurrency=3").assert_outcomes(passed=6, skipped=3)
    assert sorted(map(task_of, project.agent.requests)) == [0, 2]


def test_renders_queue_for_the_cores_and_the_wait_is_not_the_agents_time(project, monkeypatch):
    monkeypatch.setattr(renders, "_slots", threading.Semaphore(2))
    many(project, 6, rubric=RUBRIC[:1])
    together = threading.Barrier(6, timeout=120)
    render = shell("date +%s.%N; sleep 1; date +%s.%N # soffice")
    project.agent.script = steps(lambda _: (together.wait(), render)[1], finish())

    project.run("--mka-concurrency=6").assert_outcomes(passed=6)

    results = [seen.results[0].text.split() for seen in project.agent.requests if seen.turn]
    spans = [(float(start), float(end)) for start, end, *_ in results]
    assert max(sum(start <= at < end for start, end in spans) for at, _ in spans) == 2
    last = max(range(6), key=spans.__getitem__)
    task = task_of([seen for seen in project.agent.requests if seen.turn][last])
    lines = (
        project.store / project.results["attempts"][task]["folder"] / "transcript.jsonl"
    ).read_text()
    result = json.loads(lines.splitlines()[2])
    assert result["seconds"] < spans[last][1] - min(spans)[0] - 1
