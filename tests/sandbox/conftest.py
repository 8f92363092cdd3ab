"""The engines. Docker's client talks to a Podman service of our own, so no daemon is needed."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness.processes import eventually
from pytest_mka.sandbox.base import SandboxError
from pytest_mka.sandbox.container.engine import ENGINES, Engine

PODMAN = {"CONTAINERS_CONF": str(Path(__file__).with_name("containers.conf"))}
SLOW_ENGINES = [pytest.param(name, marks=pytest.mark.slow) for name in ENGINES]


@pytest.fixture(scope="session")
def podman_settings():
    try:
        Engine("podman").require_image()
    except SandboxError:
        pytest.skip("run tests/sandbox/build_image.sh first")
    return PODMAN


@pytest.fixture(scope="session")
def docker_settings(podman_settings):
    if not shutil.which("docker"):
        pytest.skip("Docker's client is not installed")
    # pytest's own folders are too long a path for a socket.
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder, "engine")
        serve = ["podman", "system", "service", "--time=0", f"unix://{socket}"]
        with subprocess.Popen(serve, env=os.environ | podman_settings) as service:
            try:
                assert eventually(socket.exists)
                yield {"DOCKER_HOST": f"unix://{socket}", "DOCKER_CONFIG": folder}
            finally:
                service.terminate()


def _prepared(request, monkeypatch):
    if request.param in ENGINES:
        monkeypatch.delenv("DOCKER_CONTEXT", raising=False)
        for name, value in request.getfixturevalue(f"{request.param}_settings").items():
            monkeypatch.setenv(name, value)
    return request.param


@pytest.fixture(params=["bubblewrap", "none", *SLOW_ENGINES])
def kind_name(request, monkeypatch):
    return _prepared(request, monkeypatch)


@pytest.fixture(params=SLOW_ENGINES)
def engine(request, monkeypatch):
    return Engine(_prepared(request, monkeypatch))
