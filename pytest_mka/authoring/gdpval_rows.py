"""Understand one row of GDPval. Nothing in it is trusted."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from pytest_mka.common.errors import MkaError
from pytest_mka.common.text import digest
from pytest_mka.tasks.public import domain_name
from pytest_mka.tasks.rubric import parse_number

# A penalty is written [+-10].
_PRETTY_SCORE = re.compile(r"(?:\A|\n\n)\[\+?(-?\d+(?:\.\d+)?)\] ")


class BadRow(MkaError):
    """This row cannot become a task. The others still can."""


@dataclass(frozen=True)
class GdpvalRow:
    id: str
    domain: str
    occupation: str
    prompt: str
    rubric: list[dict[str, Any]]
    """With the keys of task.yaml."""
    inputs: dict[str, PurePosixPath]
    """Paths in the data set, by their names in the task."""
    deliverables: dict[str, PurePosixPath]


def parse_row(record: object) -> GdpvalRow:
    if not isinstance(record, dict):
        raise BadRow("it is not an object with `task_id`, `prompt` and `rubric_json`.")
    task_id = _text(record, "task_id").strip()
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,99}", task_id, re.ASCII):
        raise BadRow(f"the id {task_id!r} cannot name a folder. Use letters, digits and hyphens.")
    return GdpvalRow(
        id=task_id,
        domain=domain_name(str(record.get("sector") or "")[:60]),
        occupation=str(record.get("occupation") or ""),
        prompt=_text(record, "prompt"),
        rubric=_rubric(record),
        inputs=_files(record, "reference_files"),
        deliverables=_files(record, "deliverable_files"),
    )


def _text(record: Mapping[str, Any], key: str) -> str:
    value = record.get(key)
    if not isinstance(value, str) or not value.strip():
        raise BadRow(f"`{key}` is missing or is not text. Fill it in.")
    return value


def _list(record: Mapping[str, Any], key: str) -> list[Any]:
    """Some copies hold a list, and others its JSON as a string."""
    value = record.get(key) or []
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError) as error:
            raise BadRow(f"`{key}` is not valid JSON ({error}). Fix it.") from None
    if not isinstance(value, list):
        raise BadRow(f"`{key}` is not a list. Make it one.")
    return value


def _rubric(record: Mapping[str, Any]) -> list[dict[str, Any]]:
    items = _list(record, "rubric_json") or _from_pretty(str(record.get("rubric_pretty") or ""))
    if not items:
        raise BadRow("it has no rubric. Download a release that has the column `rubric_json`.")
    rubric = []
    seen: Counter[str] = Counter()
    for number, item in enumerate(items, 1):
        try:
            criterion = _criterion(item)
        except BadRow as error:
            raise BadRow(f"in criterion {number}, {error}") from None
        # A repeated criterion counts each time in GDPval's own scores.
        seen[name := criterion["id"]] += 1
        rubric.append(criterion | {"id": f"{name}-{seen[name]}" if seen[name] > 1 else name})
    return rubric


def _from_pretty(text: str) -> list[dict[str, str]]:
    before, *parts = _PRETTY_SCORE.split(text)
    if before.strip():
        raise BadRow("`rubric_pretty` does not start with a score such as [+2]. Fix it.")
    return [{"score": s, "criterion": c} for s, c in zip(parts[::2], parts[1::2], strict=True)]


def _criterion(item: object) -> dict[str, Any]:
    if not isinstance(item, dict):
        raise BadRow("there is no object with `criterion` and `score`. Fix it.")
    text, weight = _text(item, "criterion"), parse_number(str(item.get("score")))
    if weight is None:
        raise BadRow(f"the score {item.get('score')!r} is not a number. Give one.")
    name = str(item.get("rubric_item_id") or digest(text.strip(), length=8))
    tags = [str(tag) for tag in _list(item, "tags")]
    return {"id": name, "text": text, "weight": weight} | ({"tags": tags} if tags else {})


def _files(record: Mapping[str, Any], key: str) -> dict[str, PurePosixPath]:
    """Briefs call a file by its bare name, so only namesakes keep their folders."""
    paths = list(dict.fromkeys(_inside(key, listed) for listed in _list(record, key)))
    names = Counter(path.name.casefold() for path in paths)
    return {path.name if names[path.name.casefold()] == 1 else str(path): path for path in paths}


def _inside(key: str, listed: object) -> PurePosixPath:
    if not isinstance(listed, str) or re.search("[\0\ud800-\udfff]", listed):
        raise BadRow(f"`{key}` holds {listed!r}, which is not a path. Fix it.")
    path = PurePosixPath(listed.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or not path.name:
        raise BadRow(f"`{key}` holds {listed!r}, which is not a path inside the data set. Fix it.")
    return path
