"""What a call of Stirrup's `finish` hands in."""

from collections.abc import Sequence
from pathlib import Path

from pytest_mka.agents.finish import plain_files
from pytest_mka.common.folders import Files
from pytest_mka.sandbox.base import BadPath, Sandbox, locate

# Stirrup asks only for a "reason for finishing", and we grade that as the answer.
INSTRUCTIONS = (
    "Put your deliverables in output/. The client gets only what you pass to `finish`: "
    "the files in `paths`, and `reason` as your whole final answer."
)


def workspace_file(sandbox: Sandbox, path: str) -> Path | None:
    try:
        found = locate(sandbox, path)
    except BadPath:
        return None
    return found if found.is_file() and found.is_relative_to(sandbox.room.workspace) else None


def named_files(sandbox: Sandbox, paths: Sequence[str]) -> Files:
    """Stirrup takes files from the whole workspace, not only from output/."""
    found = [locate(sandbox, path) for path in paths]
    files = plain_files(sandbox.room.workspace, found) if found else {}
    names = _without_output([tuple(name.split("/")) for name in files])
    return {"/".join(parts): path for parts, path in zip(names, files.values(), strict=True)}


def _without_output(names: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Names as the other agents give them, unless two would then clash."""
    short = [parts[1:] if parts[0] == "output" and parts[1:] else parts for parts in names]
    folders = {parts[:end] for parts in short for end in range(len(parts))}
    return short if len(set(short) - folders) == len(names) else names
