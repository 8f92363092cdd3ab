"""A `Twin` that has a name and writes itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_mka.taskkit.twins import flawed, write_twin


@dataclass(frozen=True)
class Twin:
    name: str
    fault: str
    fails: Sequence[str]

    def write(self, task_folder: Path) -> Path:
        return write_twin(flawed(self.name, self.fault, self.fails), task_folder)
