"""A damaged or full store gives a clear error, and harms nothing else."""

import errno
import json
import os
import shutil

import pytest

from harness.scripts import Refuse, finish, shell, steps

WORK = steps(shell("echo x > output/memo.txt"), finish())


@pytest.fixture
def stored(project):
    project.task()
    project.task("science/gel")
    project.agent.script = WORK
    project.run()
    return project


def first_attempt(project):
    return project.store / project.results["attempts"][0]["folder"]


@pytest.mark.parametrize(
    ("name", "content", "hint"),
    [
        ("attempt.json", b'{"format": 1, "end', "--mka-fresh"),
        ("attempt.json", b'{"format": 2}', "Upgrade pytest-mka"),
        ("verdicts.json", b"\0\0\0", "Delete it"),
        ("answer.md", b"A better answer.", "changed since it was submitted"),
        ("submission/memo.txt", None, "it is missing"),
    ],
)
def test_a_damaged_file_is_an_error_of_its_task_alone(stored, name, content, hint):
    path = first_attempt(stored) / name
    path.unlink() if content is None else path.write_bytes(content)

    result = stored.run()

    result.assert_outcomes(passed=3, errors=3)
    result.stdout.fnmatch_lines([f"not judged: *{path}: *{hint}*"])
    assert stored.agent.requests == stored.grader.requests == []
    assert content is None or path.read_bytes() == content
    assert stored.run_results()["complete"] is False
    stored.run("-k", "finance", "--mka-fresh").assert_outcomes(passed=3)


def test_damaged_results_are_made_again(stored):
    for path in ("results.json", "by-grader/luna.json"):
        (stored.store / "carbon" / path).write_text("{")
    stored.run().assert_outcomes(passed=6)
    assert stored.run_results()["criteria"] == {"judged": 6, "total": 6}


@pytest.fixture
def unfinished(project):
    project.task()
    project.agent.script = lambda seen: Refuse(400) if seen.turn else WORK(seen)
    project.run()
    project.agent.script = WORK
    return project


def test_a_transcripts_torn_last_line_is_dropped(unfinished):
    path = unfinished.attempt_folder / "transcript.jsonl"
    path.write_bytes(path.read_bytes() + b'{"kind": "reply", "te')
    unfinished.run().assert_outcomes(passed=3)
    assert [seen.turn for seen in unfinished.agent.requests] == [1]
    assert all(json.loads(line) for line in path.read_text().splitlines())


def test_a_line_damaged_in_the_middle_is_named(unfinished):
    path = unfinished.attempt_folder / "transcript.jsonl"
    path.write_text(path.read_text().replace('"reply"', '"repl', 1))
    unfinished.run().stdout.fnmatch_lines([f"*{path}, line 2: it cannot be read*"])
    assert unfinished.agent.requests == []


def test_an_agent_is_not_scored_on_a_workspace_that_we_lost(unfinished):
    shutil.rmtree(unfinished.attempt_folder / "room")
    unfinished.run().assert_outcomes(errors=3)


@pytest.mark.parametrize("writes_left", range(2, 14, 2))
def test_a_full_disk_stops_the_run_and_it_resumes(project, monkeypatch, writes_left):
    project.task()
    project.task("science/gel")
    project.agent.script = WORK
    room = iter(range(writes_left))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as full:
        full.setattr(os, "fsync", fsync)
        result = project.run()
    assert result.ret == pytest.ExitCode.INTERRUPTED
    result.stdout.fnmatch_lines(["*cannot write: No space left on device. Free some space*"])
    paid = len(project.agent.requests) + len(project.grader.requests)

    project.run().assert_outcomes(passed=6)
    assert paid + len(project.agent.requests) + len(project.grader.requests) <= 6 + 1
