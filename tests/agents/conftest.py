import pytest
from proxies import provider, start  # noqa: F401

from harness.open_server import OpenServer
from harness.project import write
from pytest_mka.store.attempt import AttemptFolder
from sandbox.conftest import docker_settings, kind_name, podman_settings  # noqa: F401


@pytest.fixture
def project(project, quick_start):
    """With a provider that takes any agent's requests, and one task."""
    project.agent = server = OpenServer()
    project.task(files={"input/a.txt": "given"})
    project.transcript = lambda: AttemptFolder(project.attempt_folder).transcript()
    project.answer = lambda: (project.attempt_folder / "answer.md").read_text()
    project.submitted = lambda name: (project.attempt_folder / "submission" / name).read_text()
    project.write = lambda files: write(project.path, files)
    yield project
    server.close()
