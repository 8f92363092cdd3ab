"""Split files: JSON with one criterion on a line, in a fixed order, so that diffs are small."""

import json
from collections.abc import Iterable
from pathlib import Path

from pytest_mka.common.errors import FileError
from pytest_mka.records.splits import SplitFile
from pytest_mka.store.files import read_record, write_atomically

_HINT = "Make it with `mka split RUN... --out FILE`."


def read_splits(path: Path) -> SplitFile:
    if (splits := read_record(path, SplitFile, _HINT)) is None:
        raise FileError(path, f"there is no such split file. {_HINT}")
    return splits


def write_splits(path: Path, splits: SplitFile) -> None:
    content = splits.model_dump()
    tasks = [
        (task, _object(((name, _json(row)) for name, row in sorted(criteria.items())), depth=2))
        for task, criteria in sorted(content.pop("tasks").items())
    ]
    heading = [(name, _json(value)) for name, value in content.items()]
    written = _object([*heading, ("tasks", _object(tasks, depth=1))], depth=0)
    write_atomically(path, written.encode(errors="backslashreplace") + b"\n")


def _object(members: Iterable[tuple[str, str]], depth: int) -> str:
    indent = "  " * depth
    lines = ",\n".join(f"{indent}  {_json(name)}: {value}" for name, value in members)
    return f"{{\n{lines}\n{indent}}}"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
