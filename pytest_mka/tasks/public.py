"""Read the layout of MKA's public tasks: metadata.json and rubrics.json."""

import json
import re
import unicodedata
from pathlib import Path
from typing import Any

from pytest_mka.common.errors import FileError
from pytest_mka.common.user_files import read_text
from pytest_mka.tasks.layout import PUBLIC_RUBRIC_FILE, PUBLIC_TASK_FILE
from pytest_mka.tasks.rubric import RubricLine, build_rubric
from pytest_mka.tasks.task import ANSWER, SPLITS, Task

_HINT = "Fix it, or download the task again."


def read_public_task(path: Path, *, needs_inputs: bool) -> Task:
    path, rubric_file = path.with_name(PUBLIC_TASK_FILE), path.with_name(PUBLIC_RUBRIC_FILE)
    metadata = _read_object(path)
    prompt = metadata.get("Prompt")
    if not isinstance(prompt, str) or not prompt.strip():
        raise FileError(path, f"it has no `Prompt`. {_HINT}")
    if needs_inputs:
        _require_inputs(path, metadata.get("Input_files"))
    lines = [_line(rubric_file, key, entry) for key, entry in _read_object(rubric_file).items()]
    return Task(
        id=_text(metadata.get("TaskID")) or path.absolute().parent.name,
        file=path,
        domain=domain_name(_text(metadata.get("Vertical"))),
        title=_text(metadata.get("Task Goal")) or None,
        occupation=_text(metadata.get("Role")) or None,
        prompt=prompt,
        criteria=build_rubric(rubric_file, lines, open_scale=True),
    )


def _read_object(path: Path) -> dict[str, Any]:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise FileError(path, f"the key {key!r} is there twice. Rename or remove one.")
            found[key] = value
        return found

    if not path.exists():
        raise FileError(path, "the file is missing. Download the task again.")
    try:
        content = json.loads(read_text(path), object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise FileError(
            path, f"not valid JSON: {error.msg}. {_HINT}", f"line {error.lineno}"
        ) from None
    except (RecursionError, ValueError):
        raise FileError(
            path, f"it is nested too deeply, or a number is too long. {_HINT}"
        ) from None
    if not isinstance(content, dict):
        raise FileError(path, f"it must hold a JSON object. {_HINT}")
    return content


def _text(value: object) -> str:
    if value is None:
        return ""
    return value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _texts(value: object) -> list[str]:
    return [_text(item) for item in (value if isinstance(value, list) else [value]) if item]


def domain_name(vertical: str) -> str:
    """`Logistics & Mapping` becomes `logistics_mapping`, which can be typed after -k."""
    return (
        "_".join(word for word in re.findall(r"\w+", vertical.lower()) if word != "and")
        or "unknown"
    )


def _require_inputs(path: Path, listed: object) -> None:
    """An agent that lacks an input would be scored on our fault."""
    present = [
        unicodedata.normalize("NFC", file.name)
        for file in path.with_name("input").rglob("*")
        if file.is_file()
    ]
    names = unicodedata.normalize("NFC", ", ".join(_texts(listed))).split(", ")
    # A name may itself hold ", ", so compare pieces. And the list may spell a name otherwise.
    pieces = ", ".join(present).split(", ") if present else []
    missing = [name for name in names if name.strip() and Path(name.strip()).name not in pieces]
    if missing and len(pieces) < len(names):
        raise FileError(
            path, f"`Input_files` names {missing[0]!r}, which input/ lacks. Download it."
        )


def _line(file: Path, key: str, entry: object) -> RubricLine:
    if not isinstance(entry, dict):
        raise FileError(file, f"a criterion must be a JSON object. {_HINT}", repr(key))
    for name in ("description", "criterion_weight"):
        if name not in entry:
            raise FileError(file, f"the criterion has no `{name}`. {_HINT}", repr(key))
    tags = _texts(entry.get("criterion_tags"))
    words = re.findall("[a-z]+", " ".join(tags).lower())
    splits = [split for split in SPLITS if split in words]
    values = {
        "id": key,
        "text": _text(entry["description"]),
        "reference": _text(entry.get("justification")),
        "weight": _text(entry["criterion_weight"]),
        "split": splits[0] if len(splits) == 1 else "",
    }
    lists = {
        "tags": tags,
        "target": _targets(_text(entry.get("grading_target"))),
        "dependencies": _texts(entry.get("dependencies")),
    }
    return RubricLine(file, repr(key), values, lists, places={})


def _targets(grading_target: str) -> list[str]:
    if grading_target.lower().startswith("final answer only"):
        return [ANSWER]
    return re.findall(r"(?<![\w.])\.[a-z0-9]{1,10}\b", grading_target.lower())
