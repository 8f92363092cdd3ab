"""What the user asked for, validated."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_mka.agents.base import Agent
from pytest_mka.analysis.gates import Gate
from pytest_mka.common.errors import SettingsError
from pytest_mka.loop.function_tool import FunctionTool
from pytest_mka.models.client import Meter
from pytest_mka.models.spec import ModelSpec
from pytest_mka.records.results import Results
from pytest_mka.records.splits import SplitFile
from pytest_mka.sandbox.base import SandboxKind

_SECONDS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600}
_BYTES = {"k": 1024, "m": 1024**2, "g": 1024**3, "t": 1024**4}


@dataclass(frozen=True)
class Settings:
    run: str
    agent: str | None
    """None if neither a model nor an agent was named, so that nothing is attempted."""
    model: ModelSpec | None
    """None for an agent that does not use our models."""
    outsider: Callable[[Meter], Agent] | None
    """Makes such an agent."""
    tools: tuple[FunctionTool, ...]
    web: bool
    grader: ModelSpec | None
    vision: bool
    max_turns: int
    timeout: float
    retry_for: float
    budget: float | None
    repeat: int
    votes: int
    gates: tuple[Gate, ...]
    baseline: Results | None
    splits: SplitFile | None
    shard: tuple[int, int] | None
    project: Path
    store: Path
    fresh: bool
    sandbox: Callable[[Sequence[Path]], SandboxKind]
    """Given the folders that must stay hidden."""
    json: Path | None
    html: Path | None
    markdown: Path | None
    options: tuple[str, ...]
    """Those on the command line that decide which stored work is found."""


def parse_count(typed: str) -> int:
    if not re.fullmatch(r"[1-9]\d{0,8}", typed):
        raise SettingsError(f"{typed!r} is not a whole number above 0.")
    return int(typed)


def parse_odd_count(typed: str) -> int:
    if (number := parse_count(typed)) % 2 == 0:
        raise SettingsError(f"{number} votes could tie. Use {number + 1}.")
    return number


def parse_shard(typed: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,6})/(\d{1,6})", typed)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise SettingsError(f"{typed!r} is not a shard. Of four, they are 1/4 to 4/4.")
    return int(found[1]), int(found[2])


def parse_seconds(typed: str) -> float:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?(s|m|min|h|)", typed.lower())
    if not found or not float(found[1]):
        raise SettingsError(f"{typed!r} is not a duration. Examples: 90s, 30m, 8h.")
    return float(found[1]) * _SECONDS[found[2]]


def parse_bytes(typed: str) -> int:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmgt])i?b?", typed.lower())
    if not found or not float(found[1]):
        raise SettingsError(f"{typed!r} is not a size. Examples: 500MB, 8GB.")
    return int(float(found[1]) * _BYTES[found[2]])


def parse_dollars(typed: str) -> float:
    try:
        dollars = float(typed.removeprefix("$"))
    except ValueError:
        dollars = math.nan
    if not 0 <= dollars < math.inf:
        raise SettingsError(f"{typed!r} is not an amount in dollars. An example: 50.")
    return dollars
