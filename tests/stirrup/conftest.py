import importlib
from functools import partial

import pytest

from harness.scripts import call, steps


@pytest.fixture
def run(project):
    """Runs the project with the real Stirrup. It is imported here, or each run would again."""
    pytest.importorskip("stirrup.core")
    importlib.import_module("pytest_mka.agents.stirrup.session")
    project.task()
    project.agent.script = steps(call("finish", reason="Done.", paths=[]))
    return partial(project.run, "--mka-agent=stirrup")
