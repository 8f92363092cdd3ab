"""Write task.yaml, and the expected values that a task's checks read."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

import yaml


@dataclass(frozen=True)
class Criterion:
    id: str
    text: str
    reference: str
    weight: int
    split: Literal["regression", "climb"]
    target: Sequence[str]
    tags: Sequence[str] = ()
    check: str | None = None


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
        text = yaml.dump(fields, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=96)
        header = "# Written by build.py, which overwrites any edit.\n"
        (folder / "task.yaml").write_text(header + text, encoding="utf-8")
        expected = json.dumps(self.expected, indent=2)
        (folder / "expected.json").write_text(expected + "\n", encoding="utf-8")


def _filled_fields(criterion: Criterion) -> dict[str, object]:
    return {key: value for key, value in asdict(criterion).items() if value}


class _Dumper(yaml.SafeDumper):
    """Writes as a person would: paragraphs as blocks, short lists on one line, no anchors."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def text(self, value: str) -> yaml.Node:
        style = "|" if "\n" in value else None
        return self.represent_scalar("tag:yaml.org,2002:str", value, style)

    def inline(self, values: tuple[object, ...]) -> yaml.Node:
        return self.represent_sequence("tag:yaml.org,2002:seq", values, flow_style=True)


_Dumper.add_representer(str, _Dumper.text)
_Dumper.add_representer(tuple, _Dumper.inline)
