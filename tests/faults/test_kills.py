"""Real pytest processes are killed, and the same command carries on."""

import os
import random
import signal
import threading
from collections import Counter

import psutil
import pytest

from harness.processes import eventually, running
from harness.project import drawing
from harness.scripts import call, finish, record, shell, steps

TURNS = 6
AGENT = steps(
    call("view_image", path="input/plan.png"),
    *(shell(f"echo {n} > output/{n}; sleep 0.05") for n in range(TURNS - 2)),
    finish("All there."),
)
GRADER = steps(
    record({"a": True}), shell("ls submission"), record({"b": False}), record({"c": True})
)
REQUESTS = TURNS + 4


class Trigger:
    """Calls `act` a moment after the servers get a certain request."""

    def __init__(self, project):
        self.left, self.delay, self.act, self.timer = -1, 0, None, None
        project.agent.script = self._counting(AGENT)
        project.grader.script = self._counting(GRADER)

    def _counting(self, script):
        def counted(seen):
            self.left -= 1
            if self.left == 0:
                self.timer = threading.Timer(self.delay, self.act)
                self.timer.start()
            return script(seen)

        return counted


@pytest.mark.parametrize(
    ("model", "seed"),
    [
        ("carbon", 1),
        pytest.param("astra", 2, marks=pytest.mark.slow),
        pytest.param("fable", 3, marks=pytest.mark.slow),
    ],
)
def test_kills_at_random_points_lose_at_most_the_request_in_flight(project, model, seed):
    drawing(project.task() / "input/plan.png")
    chance, trigger, kills = random.Random(seed), Trigger(project), 0
    for _ in range(4):
        trigger.left, trigger.delay = chance.randint(2, 3), chance.choice([0, 0.01, 0.03, 0.06])
        how, trigger.timer = chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT]), None
        with project.start(model=model) as process:
            trigger.act = lambda how=how, process=process: process.send_signal(how)
            process.communicate(timeout=200)
        kills += trigger.timer is not None
    trigger.left = -1
    with project.start(model=model) as process:
        output, _ = process.communicate(timeout=200)

    assert "1 failed, 2 passed" in output
    assert kills >= 2
    assert len(project.agent.requests) + len(project.grader.requests) <= REQUESTS + kills
    assert project.attempt["files"] == ["0", "1", "2", "3"]
    assert (project.attempt["turns"], project.attempt["tokens"]["output"]) == (TURNS, 500 * TURNS)
    assert project.attempt["grader"]["turns"] == 4
    assert project.results["wsr"]["overall"] == 0.7


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_pytest_and_the_model_hears_of_the_break(project, how):
    project.task()
    seconds = f"200.{os.getpid()}{how}"
    hang_once = f"[ -e been ] || {{ touch been; setsid sleep {seconds} & sleep {seconds}; }}"
    project.agent.script = steps(shell(hang_once), finish())
    with project.start() as process:
        assert eventually(lambda: len(running(seconds)) == 2)
        process.send_signal(how)
        process.communicate(timeout=100)
    assert eventually(lambda: not running(seconds))

    project.run().assert_outcomes(passed=3)
    assert [seen.turn for seen in project.agent.requests] == [1]
    assert "may have run once before" in project.agent.results[0]


def test_a_dead_workers_attempt_is_resumed_by_another(project):
    project.task()
    project.task("science/gel")
    project.pytester.makeconftest(
        """
        import os, pathlib
        def pytest_runtest_logstart(nodeid):
            if "beam" in nodeid and "PYTEST_XDIST_WORKER" in os.environ:
                pathlib.Path("worker").write_text(str(os.getpid()))
        """
    )
    work, killed = steps(shell("echo x >> output/x"), shell("true"), finish()), []

    def script(seen):
        if "beam" in seen.prompts[0] and seen.turn == 2 and not killed:
            killed.append(psutil.Process(int((project.path / "worker").read_text())))
            killed[0].kill()
        return work(seen)

    project.agent.script = script
    result = project.run_apart("-n2", "--mka-fail-under=overall=100")

    result.assert_outcomes(passed=6)
    assert result.ret == pytest.ExitCode.OK
    assert Counter(seen.turn for seen in project.agent.requests) == {0: 2, 1: 2, 2: 3}


def test_two_processes_on_one_store_run_each_attempt_once(project):
    for name in "xyz":
        project.task(f"finance/{name}")
    project.pytester.makeconftest(
        """
        import os, pathlib
        def pytest_runtest_logstart():
            pathlib.Path(f"started-{os.getpid()}").touch()
        """
    )

    def once_both_are_at_work(seen):
        assert eventually(lambda: len(list(project.path.glob("started-*"))) == 2)
        return finish()

    project.agent.script = once_both_are_at_work
    with project.start() as one, project.start() as other:
        outputs = [process.communicate(timeout=200)[0] for process in (one, other)]

    assert all("9 passed" in output for output in outputs)
    assert (len(project.agent.requests), len(project.grader.requests)) == (3, 3)
    assert project.run_results()["criteria"] == {"judged": 9, "total": 9}
