import os
import shutil
import sys
from pathlib import Path

import pytest

from harness.server import KEY
from pytest_mka.evaluation.readiness import fixes
from pytest_mka.sandbox.inventory import Inventory, InventoryCache

pytestmark = pytest.mark.inspects_machine

CHECKED = [{"text": "Is right.", "weight": 1, "check": "right"}, {"text": "Is clear.", "weight": 1}]
CHECKS = {"checks.py": "def right(submission): pass"}


@pytest.fixture
def without(tmp_path, monkeypatch):
    """Leave a program off PATH."""

    def hide(name):
        for program in {"bwrap", "soffice", "bash", "sh"} - {name}:
            (tmp_path / program).symlink_to(shutil.which(program))
        monkeypatch.setenv("PATH", os.fspath(tmp_path))

    return hide


def assert_refused(project, result, *lines):
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*cannot start, and has spent nothing:", *lines])
    assert project.agent.requests == project.grader.requests == []
    assert not project.store.exists()


@pytest.mark.parametrize("extra", [[], ["-n2"]])
def test_a_missing_grader_key_stops_the_agent_too(project, monkeypatch, extra):
    project.task()
    monkeypatch.delenv("OPENAI_API_KEY")
    assert_refused(project, project.run(*extra), "*grader luna*`export OPENAI_API_KEY=...`*")


def test_all_that_is_missing_is_listed_at_once(project, monkeypatch, without):
    project.task()
    monkeypatch.delenv("GEMINI_API_KEY")
    without("bwrap")
    lines = ["*`export GEMINI_API_KEY=...`*", "*apt-get install bubblewrap`*"]
    assert_refused(project, project.run(), *lines)


def test_a_missing_libreoffice_stops_the_run(project, without):
    project.task()
    without("soffice")
    assert_refused(project, project.run(), "*apt-get install libreoffice-calc*")

    project.task(rubric=CHECKED, files=CHECKS)
    program = "--mka-agent=sandboxed:echo Done."
    graded = project.pytester.runpytest_inprocess(*project.arguments(program)[1:])
    assert_refused(project, graded, "*apt-get install libreoffice-calc*")
    free = project.pytester.runpytest_inprocess(program, "--mka-grader=none")
    free.assert_outcomes(passed=1, skipped=1)


@pytest.mark.parametrize(
    ("options", "attempt", "demands"),
    [
        (["--mka-grader=none"], "2 new attempts", False),
        ([], "2 new attempts, 2 criteria for luna to grade", True),
        (["--mka-grader=none", "--mka-model=astra"], "2 new attempts to pay for", True),
        (["--mka-grader=none", "--mka-sandbox=none"], "2 new attempts to pay for", True),
        (["--mka-grader=none", "--mka-agent=command:true"], "2 new attempts to pay for", True),
    ],
)
def test_a_program_is_free_only_with_no_model_and_no_network(
    project, monkeypatch, options, attempt, demands
):
    bare = Inventory("3.11", [], {}, [], [], None, [])
    monkeypatch.setattr(InventoryCache, "get", lambda _: bare)
    project.task(rubric=CHECKED, files=CHECKS)
    program = "--mka-agent=sandboxed:true", "--mka-dry-run", "--mka-repeat=2", *options
    said = project.pytester.runpytest_inprocess(*project.arguments(*program)[1:]).stdout.str()
    assert f": {attempt}\n" in said
    assert ("estimate for the agent" in said) == ("to pay for" in attempt)
    assert ("nothing to pay for" in said) != demands
    assert said.count("warning: workbench") == demands


def test_a_rerun_from_the_store_needs_no_key_and_no_sandbox(project, monkeypatch, without):
    project.task()
    project.run()
    monkeypatch.delenv("GEMINI_API_KEY")
    monkeypatch.delenv("OPENAI_API_KEY")
    without("bwrap")
    project.run().assert_outcomes(passed=3)


def test_an_input_that_was_never_downloaded_stops_the_run(project):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"
    project.task(files={"input/plan.pdf": pointer})
    project.run().stderr.fnmatch_lines(["*input/plan.pdf: *Run `git lfs pull`."])
    assert project.agent.requests == []


def test_no_sandbox_works_only_when_asked_for_and_warns(project):
    project.task()
    result = project.run("--mka-sandbox=none")
    result.assert_outcomes(passed=3)
    result.stdout.fnmatch_lines(["mka: warning: sandbox: none: commands run as you*"])
    assert "no network" not in project.agent.requests[0].system


def test_doctor_makes_the_same_checks_with_the_projects_settings(project, monkeypatch):
    mka = Path(sys.executable).with_name("mka")
    url = project.agent.url
    project.ini("mka_model = opus", f"mka_base_url = {url}", f"mka_grader_base_url = {url}")
    healthy = project.pytester.run(mka, "doctor")
    assert healthy.ret == 0
    healthy.stdout.fnmatch_lines(["ok*bubblewrap", "ok*LibreOffice*", "ok*claude-opus-5-5*"])
    assert KEY not in healthy.stdout.str()

    monkeypatch.delenv("GEMINI_API_KEY")
    keyless = project.pytester.run(mka, "doctor", "--mka-model=carbon")
    assert keyless.ret == 1
    keyless.stdout.fnmatch_lines(["missing agent carbon: *export GEMINI_API_KEY*"])


def install(folder, name, script):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)


@pytest.mark.parametrize(
    ("setting", "hint"),
    [
        ("1\n", "Ubuntu blocks*kernel.apparmor_restrict_unprivileged_userns=0*"),
        ("0\n", "It needs user namespaces*user.max_user_namespaces*"),
        (None, "It needs user namespaces*user.max_user_namespaces*"),
    ],
)
def test_doctor_knows_why_namespaces_are_refused(
    project, without, tmp_path, monkeypatch, setting, hint
):
    without("bwrap")
    install(tmp_path, "bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    monkeypatch.setattr(fixes, "_APPARMOR", tmp_path / "setting")
    if setting:
        (tmp_path / "setting").write_text(setting)
    result = project.pytester.runpytest_inprocess(
        "--mka-doctor", "--capture=no", "--mka-grader=none"
    )
    assert result.ret == 1
    result.stdout.fnmatch_lines([f"missing sandbox: *uid map: Permission denied. {hint}"])


@pytest.mark.parametrize("engine", ["docker", "podman"])
@pytest.mark.parametrize(
    ("script", "said"),
    [
        (None, "{0} is not installed. Install Docker or Podman, then run `mka image`."),
        ("echo debian:12", "the {0} image is not built yet. Run `mka image --engine={0}`."),
        ("echo localhost/pytest-mka:0", "*image is out of date. Run `mka image --engine={0}`."),
        ("echo 'No daemon.' >&2; exit 1", "{0} failed: No daemon. *`{0} info` works*"),
    ],
)
def test_an_engine_that_is_not_ready_stops_the_run(
    project, without, tmp_path, engine, script, said
):
    project.task()
    without("soffice")
    if script:
        install(tmp_path, engine, script)
    result = project.run(f"--mka-sandbox={engine}")
    assert_refused(project, result, f"*sandbox: {said.format(engine)}")
