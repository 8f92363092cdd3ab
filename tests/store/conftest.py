"""format-1/ was written by the first release, with scripted models. Never write it again."""

import shutil
from pathlib import Path

import pytest

from harness.scripts import finish, grade, shell, steps

FIRST_RELEASE = Path(__file__).with_name("format-1") / "project"
ENDPOINT = "http://provider.test"

collect_ignore = ["format-1"]


@pytest.fixture
def first_suite(project, monkeypatch):
    """The first release's tasks, and the models that it had. The address of a model is part of a
    key, so one loopback server is the proxy for a fixed address, and speaks for both."""
    shutil.copytree(FIRST_RELEASE / "suite", project.path / "suite")
    work = steps(shell("echo Grade S355. > output/memo.txt"), finish("It is 12 m."))
    judge = grade(unmet=["span", "rude"])
    project.agent.script = lambda seen: (judge if "record_verdicts" in seen.tools else work)(seen)
    monkeypatch.setenv("HTTP_PROXY", project.agent.url)
    monkeypatch.delenv("NO_PROXY", raising=False)
    project.agent.url = project.grader.url = ENDPOINT
    return project


@pytest.fixture
def first_store():
    """Runs of carbon (three votes), fable and astra. Each has finished finance/beam, and has one
    turn of science/gel."""
    return FIRST_RELEASE / "store"
