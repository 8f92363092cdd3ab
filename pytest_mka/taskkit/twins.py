"""Flawed twins: copies of the reference, each with one planted fault that a grader must catch."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml


@dataclass(frozen=True)
class Twin:
    name: str
    fault: str
    fails: Sequence[str]

    def write(self, task_folder: Path) -> Path:
        """Write `flawed/NAME.yaml`, and return the empty `flawed/NAME/` for the submission."""
        folder = task_folder / "flawed" / self.name
        folder.mkdir(parents=True)
        fields = {"fault": self.fault, "fails": list(self.fails)}
        text = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=96)
        (folder.parent / f"{self.name}.yaml").write_text(text, encoding="utf-8")
        return folder
