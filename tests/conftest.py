import importlib
import os
import socket

import pytest
from hypothesis import settings

from harness.project import Project
from harness.scripts import grade
from harness.server import KEY, Server
from pytest_mka.evaluation.readiness import preflight
from pytest_mka.sandbox.inventory import InventoryCache

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

_KEYS = ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY")
_PROVIDERS = ("ANTHROPIC_", "OPENAI_", "GEMINI_", "GOOGLE_", "AWS_", "AZURE_", "CLOUD_ML_")
_LOADED_LATE = (
    "chardet",
    "genai_prices.data",
    "httpcore2",
    "jinja2",
    "openai.resources.responses",
    "anthropic.resources.messages",
    "openpyxl",
    "pytest_mka.evaluation.readiness.doctor",
    "pytest_mka.evaluation.api.evaluate",
    "pytest_mka.evaluation.api.grade",
    "pytest_mka.models.anthropic_messages",
    "pytest_mka.models.chat_completions",
    "pytest_mka.models.gemini_content",
    "pytest_mka.models.openai_responses",
    "pytest_mka.plugin.collection",
    "pytest_mka.plugin.wiring",
)


@pytest.fixture(scope="session")
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.fixture(autouse=True)
def no_real_provider(request, monkeypatch, closed_port):
    """No real key is in reach, and HTTPS, which every provider needs, leads nowhere."""
    if request.node.get_closest_marker("live"):
        return
    for name in list(os.environ):
        if name.upper().endswith("_PROXY") or name.startswith(_PROVIDERS):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("NO_GCE_CHECK", "true")
    monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{closed_port}")


@pytest.fixture(scope="session")
def inventories():
    return {}


@pytest.fixture(autouse=True)
def known_inventory(request, monkeypatch, inventories):
    """Looking at what a sandbox has takes half a second, and hundreds of runs would each do it."""
    look = InventoryCache.get

    def get(cache):
        key = (type(cache.kind), cache.kind.name, cache.kind.resources, os.environ.get("PATH"))
        if key not in inventories:
            inventories[key] = look(cache)
        return inventories[key]

    if not request.node.get_closest_marker("inspects_machine"):
        monkeypatch.setattr(InventoryCache, "get", get)


@pytest.fixture
def quick_start(monkeypatch):
    """For tests that render nothing, and need not wait for the trial of LibreOffice."""
    monkeypatch.setattr(preflight, "check_rendering", lambda *_, **__: ())


@pytest.fixture(scope="session")
def slow_imports():
    """pytester forgets what a run imported, so this is imported once, outside any run."""
    for name in _LOADED_LATE:
        importlib.import_module(name)


@pytest.fixture
def servers(monkeypatch, slow_imports):
    """Makes providers, and fails the test if a request broke their rules."""
    made = []

    def make(script=None):
        made.append(Server(script))
        return made[-1]

    for name in _KEYS:
        monkeypatch.setenv(name, KEY)
    yield make
    for server in made:
        server.close()
    assert [(s.violations, s.crashes) for s in made if s.violations or s.crashes] == []


@pytest.fixture
def project(pytester, servers, monkeypatch):
    monkeypatch.setenv("COLUMNS", "160")
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)
    return Project(pytester, agent=servers(), grader=servers(grade()))
