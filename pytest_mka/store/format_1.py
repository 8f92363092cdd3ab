"""What the first release left unsaid in its stores, because it could be nothing else."""

import json
from collections.abc import Iterable
from pathlib import Path

from pytest_mka.models.messages import ToolSchema

GRADER_VERSIONS = ("dbd79104660756fd", "964a28ae449a3fb2")
"""Its verdict files do not list their graders."""
READERS = "530325ae3fd3a2d5"
"""The version of its file readers, which is part of the key of every check's verdict."""


def as_described(tools: Iterable[ToolSchema]) -> list[ToolSchema]:
    """Its transcripts do not hold the tools' descriptions."""
    listed = json.loads(Path(__file__).with_name("format_1_tools.json").read_bytes())
    then = {tool["name"]: ToolSchema(**tool) for tool in listed}
    return [then.get(tool.name, tool) for tool in tools]
