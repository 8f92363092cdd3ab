"""run.json says what a run is, and its results follow from that."""

import json
import shutil
import subprocess
import threading
from importlib import metadata

import pytest

from harness.project import RUBRIC, write
from harness.scripts import Refuse, finish, grade
from pytest_mka import read_run


@pytest.fixture
def half(project):
    """One task passes, and the other fails."""
    project.task()
    project.task("science/gel")
    project.grader.script = lambda seen: grade("abc" if "gel" in seen.prompts[0] else "")(seen)
    project.run()
    return project


def tasks(results):
    return sorted({verdict["task"] for verdict in results["verdicts"]})


def test_the_record_is_written_before_the_first_request(project):
    project.task(files={"input/a.txt": "a"})
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.test"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "a"], check=True)
    commit = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    seen = []
    path = project.store / "carbon/run.json"
    project.agent.script = lambda _: (seen.append(json.loads(path.read_text())), finish())[1]

    project.run("--mka-votes=3")

    [record] = seen
    assert (record["format"], record["name"], record["commit"]) == (1, "carbon", commit)
    assert record["version"] == project.results["version"] == metadata.version("pytest-mka")
    assert record["date"] <= project.results["date"]
    assert record["agent"]["model"]["id"] == "gemini-4-carbon"
    assert record["graders"]["luna"]["votes"] == 3
    task = record["tasks"]["finance/beam"]
    assert (task["file"], task["brief"]) == ("suite/finance/beam/task.yaml", "Do finance/beam.")
    assert task["rubric"] == RUBRIC
    assert task["attempts"] == {"1": project.attempt_folder.name}


def test_a_first_run_that_is_killed_has_results(project):
    project.task()
    project.task("science/gel")
    reached, over = threading.Event(), threading.Event()
    project.agent.script = lambda seen: (
        "gel" in seen.prompts[0] and (reached.set(), over.wait(100)),
        finish(),
    )[1]
    with project.start() as process:
        assert reached.wait(100)
        process.kill()
    over.set()

    results = read_run("carbon")

    assert not (project.store / "carbon/results.json").exists()
    assert [v.status for v in results.verdicts] == ["judged"] * 3 + ["unfinished"] * 3
    assert results.complete is False


def test_a_renamed_task_counts_once_and_a_deleted_one_not_at_all(half):
    (half.path / "suite/finance/beam").rename(half.path / "suite/finance/girder")
    half.run("suite/finance")
    assert tasks(half.run_results()) == ["finance/girder", "science/gel"]
    assert half.run_results()["wsr"]["overall"] == 0.5 and half.requests == []

    shutil.copytree(half.path / "suite/finance/girder", half.path / "suite/finance/copy")
    (half.path / "suite/finance/girder").rename(half.path / "suite/finance/joist")
    half.run("suite/finance").stdout.fnmatch_lines(["*1 new attempt to pay for, 1 reused*"])
    assert len(half.agent.requests) == 1

    shutil.rmtree(half.path / "suite/finance/copy")
    shutil.rmtree(half.path / "suite/science")
    half.run()
    assert tasks(half.run_results()) == ["finance/joist"]


def test_a_task_that_was_not_run_is_taken_as_it_now_is(half):
    half.task("science/gel", prompt="Another brief.")
    half.run("suite/finance")
    assert half.run_results()["complete"] is False

    write(half.path, {"suite/science/gel/task.yaml": "prompt: ["})
    half.run("suite/finance")
    assert "gel/task.yaml" in half.run_results()["verdicts"][-1]["reason"]

    half.task("science/gel")
    half.run("suite/finance")
    assert (half.run_results()["complete"], half.requests) == (True, [])


def test_a_trial_with_other_options_loses_no_task(half):
    whole = half.run_results()["verdicts"]
    half.run("suite/finance", "--mka-effort=low", "--mka-run=carbon")
    assert (tasks(half.run_results()), half.run_results()["complete"]) == (
        ["finance/beam", "science/gel"],
        False,
    )
    half.run("suite/finance")
    assert (half.run_results()["verdicts"], half.requests) == (whole, [])


def test_a_repeat_that_was_given_up_leaves_the_run_complete(half):
    half.agent.script = lambda seen: Refuse(400) if "gel" in seen.prompts[0] else finish()
    half.run("--mka-repeat=2")
    assert half.run_results()["complete"] is False
    half.run()
    results = half.run_results()
    assert results["complete"] is True
    assert [(a["task"], a["repeat"]) for a in results["attempts"]] == [
        *[("finance/beam", 1), ("science/gel", 1)]
    ]


def test_an_error_is_kept_with_its_cause_and_never_reused(project):
    project.task()
    project.task("science/gel")
    project.grader.script = lambda seen: Refuse(400, "no thanks")
    project.run("suite/science")
    project.grader.script = grade()
    project.run("suite/finance")
    assert "no thanks" in project.run_results()["verdicts"][-1]["reason"]
    project.run().assert_outcomes(passed=6)
    assert project.run_results()["complete"] is True


def test_a_damaged_record_is_made_again_from_the_results(half):
    (half.store / "carbon/run.json").write_text("{")
    assert read_run("carbon").wsr.overall == 0.5
    half.run("suite/finance")
    assert (half.run_results()["criteria"], half.requests) == ({"judged": 6, "total": 6}, [])


def test_a_record_of_a_later_release_is_left_alone(half):
    (path := half.store / "carbon/run.json").write_text('{"format": 2}')
    half.run().stderr.fnmatch_lines(["*run.json: it has format 2*Upgrade pytest-mka."])
    assert path.read_text() == '{"format": 2}'


def test_another_graders_results_follow_the_record_too(half):
    half.run("--mka-grader=opus")
    shutil.rmtree(half.path / "suite/science")
    half.run()
    assert [task.id for task in read_run("carbon@opus").tasks] == ["finance/beam"]
