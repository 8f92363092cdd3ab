"""Write task.yaml, and the expected values that a task's checks read."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_mka.authoring.task_yaml import wrapped_yaml
from pytest_mka.tasks.task import Criterion

_KEYS = ("id", "text", "reference", "weight", "split", "target", "tags", "check")


@dataclass(frozen=True)
class Task:
    id: str
    title: str
    occupation: str
    prompt: str
    rubric: Sequence[Criterion]
    expected: Mapping[str, object]

    def write(self, folder: Path) -> None:
        # The id and the domain are spelled out, since a variant may be built in any folder.
        fields = {
            "id": self.id,
            "title": self.title,
            "occupation": self.occupation,
            "domain": self.id.partition("/")[0],
            "prompt": self.prompt,
            "rubric": [_filled_fields(criterion) for criterion in self.rubric],
        }
        text = wrapped_yaml(fields)
        header = "# Written by build.py, which overwrites any edit.\n"
        (folder / "task.yaml").write_text(header + text, encoding="utf-8")
        expected = json.dumps(self.expected, indent=2)
        (folder / "expected.json").write_text(expected + "\n", encoding="utf-8")


def _filled_fields(criterion: Criterion) -> dict[str, object]:
    return {key: value for key in _KEYS if (value := getattr(criterion, key))}
