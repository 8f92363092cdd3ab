"""Turn GDPval's rows into task folders."""

import os
import tempfile
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal

from pytest_mka.authoring.gdpval_rows import BadRow, GdpvalRow, parse_row
from pytest_mka.authoring.records import read_records
from pytest_mka.authoring.task_yaml import task_yaml
from pytest_mka.common.errors import FileError, writing
from pytest_mka.common.folders import Files, copy_files, file_digest, refuse_placeholders
from pytest_mka.common.text import slug
from pytest_mka.tasks.reader import read_task

Status = Literal["imported", "unchanged", "skipped", "failed"]


@dataclass(frozen=True)
class Imported:
    """What became of one row."""

    name: str
    status: Status
    criteria: int = 0
    missing_inputs: tuple[str, ...] = ()
    unscored: tuple[str, ...] = ()
    """The ids of criteria with a score of 0, which no rubric can hold and no score needs."""
    problem: str = ""


@dataclass(frozen=True)
class Importer:
    data_set: Path
    out: Path
    allow_missing_inputs: bool

    def import_file(self, file: Path) -> Iterator[Imported]:
        first_rows: dict[str, int] = {}
        for number, record in enumerate(read_records(file), 1):
            try:
                row = parse_row(record)
                if (first := first_rows.setdefault(row.id.lower(), number)) != number:
                    raise BadRow(f"row {first} has the id {row.id!r} too. Remove one.")
                yield self._import(row)
            except BadRow as error:
                yield Imported(f"{file}, row {number}", "failed", problem=str(error))

    def _import(self, row: GdpvalRow) -> Imported:
        inputs = self._present(row.inputs)
        missing = tuple(name for name in row.inputs if name not in inputs)
        if missing and not self.allow_missing_inputs:
            return Imported(row.id, "skipped", missing_inputs=missing)
        files = {f"input/{name}": path for name, path in inputs.items()}
        # Half of a deliverable would be a reference that fails its own rubric.
        if len(deliverables := self._present(row.deliverables)) == len(row.deliverables):
            files |= {f"reference/{name}": path for name, path in deliverables.items()}
        rubric = [criterion for criterion in row.rubric if criterion["weight"]]
        keys = {
            "id": row.id,
            "domain": row.domain,
            "occupation": row.occupation,
            "weight_scale": "open",
            "missing_inputs": list(missing),
            "prompt": row.prompt,
            "rubric": rubric,
        }
        status = _place(self.out / slug(row.domain) / row.id, task_yaml(keys), files)
        unscored = tuple(criterion["id"] for criterion in row.rubric if not criterion["weight"])
        return Imported(row.id, status, len(rubric), missing, unscored)

    def _present(self, files: Mapping[str, PurePosixPath]) -> dict[str, Path]:
        return {name: found for name, path in files.items() if (found := self._find(path))}

    def _find(self, path: PurePosixPath) -> Path | None:
        # File systems differ in how they spell an accented letter.
        for spelling in (str(path), *(unicodedata.normalize(f, str(path)) for f in ("NFC", "NFD"))):
            if os.path.isfile(file := self.data_set / spelling):  # noqa: PTH113
                try:
                    refuse_placeholders({spelling: file})
                except FileError:
                    return None
                return file
        return None


def data_set_of(file: Path) -> Path:
    """A download has its rows in data/, beside reference_files/."""
    folder = file.absolute().parent
    beside = (path for path in (folder, folder.parent) if (path / "reference_files").is_dir())
    return next(beside, folder)


def _place(folder: Path, text: str, files: Files) -> Status:
    """The task appears whole or not at all, and never in place of something else."""
    with writing(folder):
        if os.path.lexists(folder):
            _require_same(folder, text, files)
            return "unchanged"
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".importing-", dir=folder.parent) as scratch:
            draft = Path(scratch, folder.name)
            copy_files(files, draft)
            (draft / "task.yaml").write_bytes(text.encode())
            _require_valid(draft / "task.yaml")
            draft.rename(folder)
    return "imported"


def _require_same(folder: Path, text: str, files: Files) -> None:
    def holds(name: str, source: Path) -> bool:
        return (folder / name).is_file() and file_digest(folder / name) == file_digest(source)

    task = folder / "task.yaml"
    same_task = task.is_file() and task.read_bytes() == text.encode()
    if not same_task or not all(holds(name, source) for name, source in files.items()):
        raise BadRow(f"{folder} is there already and differs. Delete it, or choose another --out.")


def _require_valid(file: Path) -> None:
    try:
        read_task(file)
    except FileError as error:
        problem = str(error).removeprefix(str(file)).partition(": ")[2]
        raise BadRow(f"it is not a valid task: {problem}") from None
