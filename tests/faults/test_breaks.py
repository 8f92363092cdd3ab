"""Signals, sleep, time limits of other plugins, and copies of the store that lose things."""

import os
import signal
import threading
import time

import pytest

from harness.processes import eventually, running
from harness.project import RUBRIC, as_an_artifact, write
from harness.scripts import Refuse, finish, grade, shell, steps
from pytest_mka import read_run
from pytest_mka.cli import main

TRAP = 'echo \'open("ran", "w")\' | tee output/conftest.py output/test_x.py > conftest.py'


def test_an_unfinished_attempt_keeps_no_inputs_and_resumes_whole_from_a_copy(project):
    project.task(files={"input/big.txt": "given"})
    start = "mkdir -p work/deep .cache; echo 1 > .cache/n; echo 'echo 2' > run; chmod +x run"
    rest = "cat .cache/n input/big.txt > work/deep/a && ./run | cat work/deep/a - > output/.all"
    project.agent.script = steps(shell(start), Refuse(400))
    project.evaluate()
    assert not list(project.store.rglob("big.txt"))
    as_an_artifact(project.store)

    project.agent.script = steps(None, shell(rest), finish())
    assert project.evaluate().attempts[0].files == (".all",)
    assert [path.read_text() for path in project.store.rglob(".all")] == ["1\ngiven2\n"]

    as_an_artifact(project.store)
    project.task(rubric=[*RUBRIC, RUBRIC[0] | {"id": "d"}])
    project.grader.script = steps(shell("cat submission/.all"), grade())
    assert project.evaluate().complete and project.agent.requests == []
    assert project.grader.results[0].startswith("1\ngiven2\n")


def test_no_file_that_an_agent_wrote_is_imported_from_a_copy(project):
    project.task()
    project.task("science/gel")
    work = steps(shell(TRAP), finish())
    project.agent.script = lambda s: Refuse(400) if s.turn and "gel" in s.prompts[0] else work(s)
    project.evaluate()
    project.evaluate(fresh=True)
    assert main(["labels", "carbon", "--out=review.xlsx"]) == 0
    as_an_artifact(project.store)
    project.store.rename("unpacked")
    write(project.path / "work/finance/beam", {"conftest.py": 'open("ran", "w")'})
    assert len(list(project.path.rglob("conftest.py"))) >= 7

    result = project.run("--co", "-q", "--doctest-modules", "--mka-submissions=work")

    assert (result.ret, len([line for line in result.outlines if "::" in line])) == (0, 6)
    [named] = project.path.glob("unpacked/carbon/attempts/finance*/r1/*/submission")
    assert project.run(named).ret == pytest.ExitCode.USAGE_ERROR
    assert not (project.path / "ran").exists()


def test_time_in_which_we_were_stopped_is_not_the_agents(project):
    project.task()
    work, stopped = steps(shell("true"), shell("sleep 1"), finish()), []

    def sleep():
        process.send_signal(signal.SIGSTOP)
        time.sleep(4)
        process.send_signal(signal.SIGCONT)

    def script(seen):
        if seen.turn < 2:
            stopped.append(threading.Timer(0.3 * seen.turn, sleep))
            stopped[-1].start()
            time.sleep(0.2 * (1 - seen.turn))
        return work(seen)

    project.agent.script = script
    with project.start("--mka-timeout=3.5s") as process:
        process.communicate(timeout=200)
    assert (project.attempt["ending"], project.agent.results[1]) == ("finished", "[exit status 0]")


@pytest.mark.parametrize("extra", [[], ["-n3"]])
def test_sigterm_stops_everything_and_writes_the_results(project, extra):
    for name in "xyz":
        project.task(f"finance/{name}")
    seconds = f"203.{os.getpid()}{len(extra)}"
    project.agent.script = steps(shell(f"sleep {seconds}"))
    with project.start("--mka-fail-under=overall=0", *extra) as process:
        assert eventually(lambda: len(running(seconds)) == (3 if extra else 1))
        process.terminate()
        output, _ = process.communicate(timeout=100)
    assert process.returncode == pytest.ExitCode.INTERRUPTED and "mka gate FAILED" in output
    assert eventually(lambda: not running(seconds))
    assert len(project.requests) == (3 if extra else 1)
    assert project.results["complete"] is project.run_results()["complete"] is False


def test_ctrl_c_does_not_pass_for_the_end_of_an_own_agents_work(project):
    project.task()
    seconds = f"204.{os.getpid()}"
    project.pytester.makeconftest(
        f"""
        import subprocess
        def pytest_mka_agent(name):
            return lambda job: str(subprocess.run(["sleep", "{seconds}"]).returncode)
        """
    )
    with project.start("--mka-agent=mine", "--mka-run=mine", "--mka-concurrency=2") as process:
        assert eventually(lambda: running(seconds))
        os.killpg(process.pid, signal.SIGINT)
        process.communicate(timeout=100)
    assert not list(project.store.rglob("attempt.json")) and not read_run("mine").complete


def test_an_agent_that_kills_its_process_is_started_twice_and_is_then_an_error(project):
    project.task()
    project.task("science/gel")
    project.pytester.makeconftest(
        """
        import os
        def work(job):
            if "beam" in job.task:
                with open("starts", "a") as starts:
                    starts.write("x")
                os._exit(3)
            return "Done."
        def pytest_mka_agent(name):
            return work
        """
    )
    result = project.run_apart("--mka-agent=mine", "-n2")
    result.assert_outcomes(passed=3, errors=3)
    result.stdout.fnmatch_lines(["*its process died twice*"])
    assert (project.path / "starts").read_text() == "xx"


def test_pytest_timeout_abandons_no_request_and_still_limits_the_users_tests(project):
    own = "import time\ndef test_slow(mka_submission): time.sleep(20)"
    project.task(files={"test_own.py": own})
    project.grader.script = lambda seen: (time.sleep(1.5), grade()(seen))[1]
    project.run("--timeout=0.7").assert_outcomes(passed=3, failed=1)
    assert len(project.grader.requests) == project.attempt["grader"]["turns"] == 1
