"""One thing that lint found."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, get_args

from pytest_mka.errors import FileError
from pytest_mka.tasks.task import Criterion, Task

Rule = Literal[
    "invalid",
    "duplicate",
    "no-reference",
    "no-tolerance",
    "needs-input",
    "empty-passes",
    "leaked-answer",
    "missing-input",
    "missing-check",
    "no-deliverable",
]
RULES: tuple[Rule, ...] = get_args(Rule)


@dataclass(frozen=True)
class Finding:
    rule: Rule
    file: Path
    place: str | None
    criterion: str | None
    cause: str
    cure: str

    @classmethod
    def on(cls, task: Task, criterion: Criterion, rule: Rule, cause: str, cure: str) -> Self:
        return cls(rule, criterion.file or task.file, criterion.place, criterion.id, cause, cure)

    @classmethod
    def from_error(cls, rule: Rule, folder: Path, error: FileError) -> Self:
        """An error about a file in this folder reads `FILE, PLACE: CAUSE. CURE`."""
        start = "" if folder == Path() else f"(?:{re.escape(str(folder))})?"
        place = r"(?:line|row) \d+|sheet .*? row \d+|'.*?'"
        parts = re.match(
            rf"({start}.*?)(?:, ({place}))?: (.*?\.)(?: ([A-Z].*))?$", str(error), re.S
        )
        if parts is None:
            return cls(rule, folder, None, None, str(error), "")
        return cls(rule, Path(parts[1]), parts[2], None, parts[3], parts[4] or "")

    def __str__(self) -> str:
        where = f"{self.file}, {self.place}" if self.place else self.file
        return f"{where}: {self.cause} {self.cure} [{self.rule}]"
