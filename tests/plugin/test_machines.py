"""Past one machine: shards, and xdist's remote workers."""

import json
import shutil
import socket
import subprocess
import sys

import pytest

from harness.scripts import grade
from pytest_mka.cli import main

SOCKET_WORKER = """
import socket, sys
from execnet.script import socketserver
import execnet
socketserver.execmodel = execnet.gateway_base.get_execmodel("thread")
socketserver.startserver(socket.socket(fileno=int(sys.argv[1])), loop=False)
"""


@pytest.fixture
def shards(project):
    for name in "vwxyz":
        project.task(f"finance/{name}")
    project.grader.script = lambda seen: grade("b" if "/v" in seen.prompts[0] else "")(seen)
    for number, extra in ((1, []), (2, ["-n1"])):
        project.run(f"--mka-shard={number}/2", f"--mka-store=store{number}", *extra)
        assert len(project.agent.requests) == 4 - number
        (project.path / "out.json").rename(f"{number}.json")
    return project


def test_shards_merge_into_the_whole_run_and_take_the_gates(shards, capsys):
    shards.run()
    merge = ["merge", "1.json", "store2/carbon", "--out", "all.json", "--markdown", "all.md"]
    assert main([*merge, "--fail-under", "regression=88"]) == 0
    merged = json.loads((shards.path / "all.json").read_text())
    for key in ("wsr", "verdicts", "criteria", "complete"):
        assert merged[key] == shards.results[key]
    assert main([*merge, "--fail-under", "regression=89"]) == 1
    assert capsys.readouterr().out.endswith("regression WSR 88.0% is below 89%\n")
    assert "88.0%" in (shards.path / "all.md").read_text()

    shards.run("--mka-shard=2/2", "--mka-max-turns=9", "--mka-json=other.json")
    for files, message in [
        (["1.json"], "no shard holds 2 tasks, such as finance/w. Add the results of 2/2."),
        (["1.json", "2.json", "all.json"], "1.json and all.json both hold finance/v"),
        (["1.json", "other.json"], "differ in their agent"),
    ]:
        assert main(["merge", *files, "--out", "refused.json"]) == 2
        assert message in capsys.readouterr().err
    assert not (shards.path / "refused.json").exists()


@pytest.mark.parametrize(
    "options", [[], ["--mka-fail-under=overall=0"], ["--mka-fail-under=overall=0", "-n1"]]
)
def test_a_shard_with_no_task_left_for_it_is_no_failure(project, options):
    project.task()
    assert project.run("--mka-shard=2/2", *options).ret == pytest.ExitCode.OK
    assert project.results["shard"] == {"number": 2, "of": 2, "suite": ["finance/beam"]}


def test_a_shard_of_an_empty_selection_does_not_pass(project):
    project.task()
    result = project.run("--mka-shard=2/2", "--mka-fail-under=overall=0", "-k", "misspelt")
    assert result.ret == pytest.ExitCode.NO_TESTS_COLLECTED


@pytest.fixture
def remote(project, tmp_path):
    """Starts a worker in its own copy of the project, and returns the options that reach it."""
    started = []

    def start():
        copy = shutil.copytree(project.path, tmp_path / "copy")
        with socket.create_server(("127.0.0.1", 0)) as server:
            command = [sys.executable, "-c", SOCKET_WORKER, str(server.fileno())]
            started.append(subprocess.Popen(command, cwd=copy, pass_fds=[server.fileno()]))
            return ["--dist=load", f"--tx=socket=127.0.0.1:{server.getsockname()[1]}//chdir={copy}"]

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_a_remote_worker_works_on_a_shared_store(project, remote):
    project.task()
    project.run(*remote(), f"--mka-store={project.store}").assert_outcomes(passed=3)
    assert project.attempt["turns"] == 1
    project.run()
    assert project.agent.requests == []


def test_a_remote_worker_that_cannot_see_the_store_is_refused(project, remote, monkeypatch):
    project.task()
    monkeypatch.delenv("GEMINI_API_KEY")
    result = project.run(*remote())
    assert (result.ret, project.agent.requests) == (pytest.ExitCode.USAGE_ERROR, [])
    result.stderr.fnmatch_lines(["*worker gw0: its store*--mka-shard.", "*worker gw0: *GEMINI*"])
