"""Agents, tools, providers and sandboxes of the user's, and work made elsewhere."""

import os
import re
import shutil
import signal
from pathlib import Path

import pytest

from harness.processes import eventually, running
from harness.project import RUBRIC, write
from harness.scripts import call, finish, shell, steps
from harness.server import KEY

ROOT = Path(__file__).parents[2]


def submitted(project):
    folder = project.attempt_folder
    files = {path.name: path.read_text() for path in (folder / "submission").iterdir()}
    return (folder / "answer.md").read_text(), files


@pytest.mark.parametrize("extra", [[], ["-n2"]])
def test_the_example_agent_works_and_each_run_of_it_is_new(project, extra):
    shutil.copy(ROOT / "conftest.py", project.path)
    project.task(files={"input/a.txt": "given"})

    result = project.run("--mka-agent=copier", *extra)

    result.assert_outcomes(passed=3)
    assert submitted(project) == ("Here are the 1 files that you sent.", {"a.txt": "given"})
    assert (project.attempt["turns"], project.attempt["cost_usd"]) == (None, None)
    result.stdout.fnmatch_lines(["*runs outside the sandbox*", "*Paid now: unknown."])
    resume = re.search(r"--mka-run=\S+", result.stdout.str())[0]
    project.run("--mka-agent=copier")
    assert project.attempt["reused"] is False
    project.run("--mka-agent=copier", resume)
    assert project.attempt["reused"] is True


def test_an_agent_that_crashes_is_an_error_and_its_files_are_kept(project):
    project.task()
    project.task("science/gel")
    project.pytester.makeconftest(
        """
        from pytest_mka import Answer
        def pytest_mka_agent(name):
            def work(job):
                (job.output / "draft.txt").write_text(job.model)
                assert "gel" in job.task, "lost the plot"
                return Answer("Done.", turns=4, cost_usd=1.5)
            return work
        """
    )
    result = project.run("--mka-agent=mine", model="any-name-at-all")
    result.assert_outcomes(passed=3, errors=3)
    result.stdout.fnmatch_lines(["*lost the plot*"])
    assert [path.read_text() for path in project.store.rglob("draft.txt")] == [
        "any-name-at-all"
    ] * 2
    assert (project.attempt["turns"], project.attempt["cost_usd"]) == (4, 1.5)


def test_a_huge_error_keeps_its_start_and_its_end(project):
    project.task()
    project.pytester.makeconftest(
        """
        def pytest_mka_agent(name):
            def work(job):
                raise RuntimeError("The server sent: " + "<p>" * 300_000 + " Try later.")
            return work
        """
    )
    project.run("--mka-agent=mine").assert_outcomes(errors=3)
    (reason,) = {verdict["reason"] for verdict in project.results["verdicts"]}
    assert re.search(r"RuntimeError: The server sent.*\n\[[\d,]+ characters were cut here", reason)
    assert reason.rstrip().endswith("Try later.")
    assert len(reason) < 6_200


def test_a_command_gets_the_brief_the_inputs_and_the_keys(project):
    script = (
        'cat brief.md input/a.txt - > output/seen; ls .. | grep -c ^suite$; echo "$OPENAI_API_KEY"'
    )
    write(project.path, {"agent.sh": script})
    project.task(files={"input/a.txt": "|given|"})
    project.run("--mka-agent=command:sh $MKA_PROJECT/agent.sh").assert_outcomes(passed=3)
    seen = "Do finance/beam.|given|Do finance/beam."
    assert submitted(project) == ("0\n[redacted]\n", {"seen": seen})


def test_a_command_that_fails_is_an_error_and_shows_no_key(project):
    project.task()
    result = project.run(f"--mka-agent=command:(seq 99; echo bad key {KEY}) >&2; exit 7")
    result.assert_outcomes(errors=3)
    result.stdout.fnmatch_lines(["*status 7. Its output ends:", "    81"], consecutive=True)
    result.stdout.fnmatch_lines(["    99", "    bad key [[]redacted]"], consecutive=True)
    stored = b"".join(path.read_bytes() for path in project.path.rglob("*.json"))
    assert KEY.encode() not in stored


def test_a_command_is_graded_as_it_stands_at_the_time_limit(project):
    project.task()
    project.run("--mka-agent=command:echo x > output/x; echo So far; sleep 99", "--mka-timeout=2s")
    assert (project.attempt["ending"], submitted(project)) == (
        "time-limit",
        ("So far\n", {"x": "x\n"}),
    )


def test_a_command_does_not_outlive_a_killed_pytest(project):
    project.task()
    seconds = f"201.{os.getpid()}"
    with project.start(f"--mka-agent=command:sleep {seconds}; true") as process:
        assert eventually(lambda: running(seconds))
        process.send_signal(signal.SIGKILL)
    assert eventually(lambda: not running(seconds))


@pytest.mark.parametrize("option", ["--mka-budget=5", "--mka-no-vision", "--mka-web"])
def test_what_we_cannot_do_to_an_own_agent_is_refused(project, option):
    project.task()
    assert project.run("--mka-agent=command:true", option).ret == pytest.ExitCode.USAGE_ERROR


def test_submissions_are_graded_and_a_missing_one_is_an_error(project):
    for name in ("finance/beam", "science/absent", "science/empty", "science/linked"):
        project.task(name)
    work = project.path / "work"
    write(work, {"finance/beam/answer.md": "12 m", "finance/beam/sums.txt": "1"})
    for name in ("empty", "linked"):
        (work / "science" / name).mkdir(parents=True)
    (work / "science/linked/x.txt").symlink_to(project.path / "tox.ini")

    project.run("--mka-submissions=work").assert_outcomes(passed=3, failed=2, xfailed=1, errors=6)

    assert project.results["run"] == "submissions-work"
    assert (project.results["wsr"]["overall"], project.results["complete"]) == (0.5, False)
    assert project.results["attempts"][0]["cost_usd"] is None
    write(work, {"finance/beam/sums.txt": "2"})
    project.run("--mka-submissions=work", "-k", "beam")
    assert (len(project.agent.requests), len(project.grader.requests)) == (0, 1)


def test_a_tool_from_a_hook_joins_the_agents_and_shapes_reuse(project):
    conftest = '''
        def look_up(code: str, workspace, copies: int = 1) -> str:
            """Find a steel grade."""
            (workspace / "output/grade.txt").write_text(code * copies)
            return "355 MPa"

        def pytest_mka_tools():
            return [look_up]
    '''
    project.task()
    project.pytester.makeconftest(conftest)
    project.agent.script = steps(call("look_up"), call("look_up", code="S", copies=2), finish())
    project.run().assert_outcomes(passed=3)
    assert project.agent.results == ["Wrong arguments for look_up: code: Field required", "355 MPa"]
    assert submitted(project)[1] == {"grade.txt": "SS"}
    assert "look_up" not in project.grader.requests[0].tools

    project.pytester.makeconftest(conftest.replace("355", "275 or 355"))
    project.run()
    assert project.attempt["reused"] is False


def test_a_provider_a_sandbox_and_an_observer_from_hooks(project):
    project.task()
    project.ini("mka_models = mine = inhouse:v2 input_price=1 output_price=1")
    project.pytester.makeconftest(
        """
        from pytest_mka import Reply, Tokens, ToolCall
        from pytest_mka.sandbox.unconfined import Unconfined

        class InHouse:
            def __init__(self, model_id):
                self.arguments = '{"answer": "From %s."}' % model_id
            def reply(self, request):
                call = ToolCall(id="1", name="finish", arguments=self.arguments)
                return Reply(text="", calls=[call], tokens=Tokens(input=2_000_000))
            def close(self):
                pass

        def pytest_mka_provider(name):
            return InHouse if name == "inhouse" else None

        def pytest_mka_sandbox(name, resources):
            return Unconfined(resources)

        def pytest_mka_attempt_finished(attempt, verdicts, folder):
            answer = (folder / "answer.md").read_text()
            print("\\nobserved", attempt.task, attempt.cost_usd, len(verdicts), answer)
        """
    )
    result = project.run("--mka-sandbox=ours", model="mine")
    result.assert_outcomes(passed=3)
    assert result.stdout.str().count("observed finance/beam 2.0 3 From v2.") == 1
    assert project.results["settings"]["agent"]["isolated"] is False


@pytest.mark.parametrize("extra", [[], ["-n2"]])
def test_the_users_own_tests_share_the_attempt(project, extra):
    tests = """
        def test_brief(mka_submission):
            assert mka_submission.file("memo.txt").text == "short\\n"
        def test_wrong(mka_submission):
            assert mka_submission.answer == "Something else."
    """
    project.task(rubric=RUBRIC[:1], files={"test_memo.py": tests})
    project.agent.script = steps(shell("echo short > output/memo.txt"), finish())

    result = project.run("--mka-repeat=2", "--mka-fail-under=overall=0", *extra)

    result.assert_outcomes(passed=4, failed=2)
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    assert len(project.agent.conversations) == len(project.results["verdicts"]) == 2


def test_an_own_test_runs_alone_and_is_skipped_without_an_agent(project):
    project.task(
        files={"test_memo.py": "def test_it(mka_submission): assert mka_submission.answer"}
    )
    project.run("suite/finance/beam/test_memo.py").assert_outcomes(passed=1)
    assert (len(project.agent.requests), project.grader.requests) == (1, [])
    project.pytester.runpytest("-k", "memo").assert_outcomes(skipped=1, deselected=3)


def test_a_task_that_lacks_its_inputs_is_only_graded(project):
    project.task(missing_inputs=["plan.pdf"])
    result = project.run()
    result.assert_outcomes(errors=3)
    result.stdout.fnmatch_lines(["*lacks the input 'plan.pdf', so it is for grading only*"])
    assert project.agent.requests == []
    write(project.path, {"work/finance/beam/answer.md": "12 m"})
    project.run("--mka-submissions=work").assert_outcomes(passed=3)
