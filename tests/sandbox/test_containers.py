"""What only the container sandboxes have: an image, an engine, and a container's life."""

import os
import re
import shlex
import shutil
import signal
import sys
import tomllib
from pathlib import Path

import psutil
import pytest

from harness.processes import eventually, running
from harness.project import drawing
from harness.scripts import call, finish, shell, steps
from pytest_mka.cli import main
from pytest_mka.evaluation.readiness.preflight import check_sandbox
from pytest_mka.sandbox.base import Resources, SandboxError, SandboxFolders
from pytest_mka.sandbox.container.engine import CONTAINERFILE, Engine, image_name
from pytest_mka.sandbox.inventory import LIBRARIES, WORKBENCH, InventoryCache
from pytest_mka.sandbox.kinds import sandbox_kind

pytestmark = pytest.mark.inspects_machine


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Leave only these scripts on PATH."""

    def install(**scripts):
        for name, script in scripts.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))

    return install


@pytest.fixture
def new_containers(engine):
    def listed():
        return set(Engine("podman").ask("ps", "--all", "--format={{.Names}}").split())

    before = listed()
    return lambda: {name for name in listed() - before if name.startswith("pytest-mka-")}


@pytest.fixture
def opened(engine, tmp_path):
    return sandbox_kind(engine.name, Resources(), []).open(SandboxFolders(tmp_path / "room"))


@pytest.mark.parametrize(
    ("platform", "installed", "chosen"),
    [
        ("linux", ["docker"], "bubblewrap"),
        ("darwin", ["podman"], "podman"),
        ("darwin", ["podman", "docker"], "docker"),
        ("darwin", [], "docker"),
    ],
)
def test_auto_always_isolates(programs, monkeypatch, platform, installed, chosen):
    programs(**dict.fromkeys(installed, "exit 1"))
    monkeypatch.setattr(sys, "platform", platform)
    kind = sandbox_kind("auto", Resources(), [])
    assert (kind.name, kind.isolated) == (chosen, True)


def test_the_image_asks_for_the_libraries_that_the_package_does():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    ours = {*project["dependencies"], *extras["workbench"], *extras["formats"]}
    asked = set(re.findall(r"'(\S+)'", CONTAINERFILE.read_text()))
    assert asked <= ours
    assert {re.split("[<>=]", line)[0] for line in asked} >= {*LIBRARIES, *WORKBENCH}


def test_mka_image_builds_with_the_engine_that_is_installed(programs, tmp_path, capsys):
    programs(podman=f'echo "$@" > {shlex.quote(str(tmp_path))}/called')
    assert main(["image", "--base=mine:1"]) == 0
    called = (tmp_path / "called").read_text().split()
    assert {"build", f"--tag={image_name()}", "--build-arg=BASE=mine:1"} <= set(called)
    assert "mka doctor --mka-sandbox=podman" in capsys.readouterr().out


def test_mka_image_says_when_the_build_fails(programs, capsys):
    programs(docker='[ "$1" = images ]')
    assert main(["image"]) == 2
    assert "docker could not build the image" in capsys.readouterr().err


def test_a_container_that_cannot_start_is_an_error_in_the_engines_words(programs, tmp_path):
    programs(
        podman=f"""case "$*" in images*) echo {image_name()};; *=stat*) echo 0:0;;
        *) echo 'no space left' >&2; exit 125;; esac"""
    )
    opened = sandbox_kind("podman", Resources(), []).open(SandboxFolders(tmp_path / "room"))
    with pytest.raises(SandboxError, match="podman failed: no space left"), opened as sandbox:
        sandbox.run(["true"], timeout=60)


def test_the_image_lacks_nothing(engine):
    kind = sandbox_kind(engine.name, Resources(), [])
    findings = list(check_sandbox(InventoryCache(kind), is_paid=True, needs_browser=True))
    assert [finding.level for finding in findings] == ["ok"] * 7


def test_one_container_serves_a_room_and_goes_with_it(opened, new_containers):
    with opened as sandbox:
        assert sandbox.run(["sleep", "60"], timeout=0.2).status is None
        first = new_containers()
        assert sandbox.run(["bash", "-c", "kill -KILL $$"], timeout=60).status == 137
        assert sandbox.run(["true"], timeout=60).status == 0
        assert len(first) == 1 and new_containers() == first
    assert not new_containers()


def test_a_room_that_closes_while_its_container_starts_leaves_none(opened, new_containers):
    with opened:
        pass
    assert not new_containers()


def test_a_container_that_is_removed_is_our_fault_not_the_commands(opened, new_containers, engine):
    with opened as sandbox:
        assert sandbox.run(["true"], timeout=60).status == 0
        engine.ask("kill", *new_containers())
        with pytest.raises(SandboxError, match=f"{engine.name} failed"):
            sandbox.run(["true"], timeout=60)


def test_commands_run_as_whoever_owns_the_room(engine, tmp_path):
    if os.getuid() != 0:
        pytest.skip("only root can give a folder away")
    room = SandboxFolders(tmp_path / "room")
    room.create()
    os.chown(room.workspace, 1234, 5678)
    with sandbox_kind(engine.name, Resources(), []).open(room) as sandbox:
        sandbox.run(["touch", "made"], timeout=60)
    made = (room.workspace / "made").stat()
    assert (made.st_uid, made.st_gid) == (1234, 5678)


def test_a_run_needs_neither_libreoffice_nor_bubblewrap_on_the_host(
    project, engine, tmp_path, monkeypatch
):
    for folder in ("/usr/bin", "/usr/sbin"):
        for program in Path(folder).iterdir():
            if not program.name.startswith(("soffice", "libreoffice", "bwrap", "python", "docker")):
                (tmp_path / program.name).unlink(missing_ok=True)
                (tmp_path / program.name).symlink_to(program)
    if engine.name == "docker":
        (tmp_path / "docker").symlink_to(shutil.which("docker"))
    monkeypatch.setenv("PATH", str(tmp_path))
    drawing(project.task() / "input/plan.png")
    write = "python -c \"import docx; docx.Document().save('output/memo.docx')\""
    project.agent.script = steps(
        call("view_image", path="input/plan.png"),
        shell(write),
        call("view_image", path="output/memo.docx"),
        finish(),
    )
    project.run(f"--mka-sandbox={engine.name}").assert_outcomes(passed=3)
    assert len(project.agent.requests[-1].images) == 2
    assert project.attempt["files"] == ["memo.docx"]


@pytest.mark.parametrize("how", ["Ctrl-C", "SIGKILL", "SIGKILL to the engine's client too"])
def test_no_container_outlives_pytest(project, engine, new_containers, how):
    project.task()
    seconds = f"200.{os.getpid()}"
    project.agent.script = steps(shell(f"setsid sleep {seconds} & sleep {seconds}"))
    with project.start(f"--mka-sandbox={engine.name}") as process:
        assert eventually(lambda: len(running(seconds)) == 2, 120)
        assert len(new_containers()) == 1
        clients = psutil.Process(process.pid).children() if "client" in how else []
        os.killpg(process.pid, signal.SIGINT if how == "Ctrl-C" else signal.SIGKILL)
        for client in clients:
            client.kill()
        process.communicate(timeout=100)
    assert eventually(lambda: not running(seconds) and not new_containers())
