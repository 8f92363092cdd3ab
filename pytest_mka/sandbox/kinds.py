"""Choose a sandbox by name."""

import sys
from collections.abc import Sequence
from pathlib import Path

from pytest_mka.sandbox.base import Resources, SandboxKind
from pytest_mka.sandbox.bubblewrap import Bubblewrap
from pytest_mka.sandbox.container.engine import ENGINES, installed_engine
from pytest_mka.sandbox.container.kind import Containers
from pytest_mka.sandbox.unconfined import Unconfined

NAMES = ("auto", "bubblewrap", *ENGINES, "none")


def sandbox_kind(name: str, resources: Resources, private: Sequence[Path]) -> SandboxKind:
    """`auto` never falls back to no isolation."""
    if name == "auto" and sys.platform != "linux":
        name = installed_engine()
    if name in ENGINES:
        return Containers(name, resources)
    return Unconfined(resources) if name == "none" else Bubblewrap(resources, private)
