"""Choose a sandbox by name."""

from collections.abc import Sequence
from pathlib import Path

from pytest_mka.sandbox.base import Resources, SandboxKind
from pytest_mka.sandbox.bubblewrap import Bubblewrap
from pytest_mka.sandbox.unconfined import Unconfined

NAMES = ("auto", "bubblewrap", "none")


def sandbox_kind(name: str, resources: Resources, private: Sequence[Path]) -> SandboxKind:
    """`auto` never falls back to no isolation."""
    return Unconfined(resources) if name == "none" else Bubblewrap(resources, private)
