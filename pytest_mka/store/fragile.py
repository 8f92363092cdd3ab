"""Git, zip files and CI artifacts drop empty folders, dot files and the right to execute.

So what paid work has of those is also kept under plain names.
"""

import os
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Literal

from pytest_mka.common.errors import writing
from pytest_mka.common.folders import remove_folder
from pytest_mka.records.spend import Record
from pytest_mka.store.files import read_record, write_record

_LIST = "list.json"


class _List(Record):
    format: Literal[1] = 1
    folders: list[str]
    dot_files: list[str]
    """Their copies are named by their place in this list."""
    programs: list[str]


def is_hidden(name: str) -> bool:
    return any(part.startswith(".") for part in PurePosixPath(name).parts)


def save(folder: Path, into: Path) -> None:
    modes = dict(_entries(folder))
    files = [name for name, mode in modes.items() if stat.S_ISREG(mode)]
    found = _List(
        folders=[".", *(name for name, mode in modes.items() if stat.S_ISDIR(mode))],
        dot_files=list(filter(is_hidden, files)),
        programs=[name for name in files if modes[name] & stat.S_IXUSR],
    )
    with writing(into):
        remove_folder(into)
        into.mkdir()
        for number, name in enumerate(found.dot_files):
            shutil.copyfile(folder / name, into / str(number))
    write_record(into / _LIST, found)


def restore(folder: Path, saved: Path) -> None:
    """Then the copies go, since the folder is about to change."""
    found = read_record(saved / _LIST, _List, "Delete it.")
    if found is None:
        return

    def inside(names: list[str]) -> Iterator[tuple[int, Path]]:
        paths = enumerate(folder / name for name in names)
        return ((at, path) for at, path in paths if path.resolve().is_relative_to(folder.resolve()))

    with writing(folder):
        for _, path in inside(found.folders):
            path.mkdir(parents=True, exist_ok=True)
        for number, path in inside(found.dot_files):
            if not os.path.lexists(path):
                shutil.copyfile(saved / str(number), path)
        for _, path in inside(found.programs):
            if path.is_file():
                path.chmod(path.stat().st_mode | stat.S_IXUSR)
        remove_folder(saved)


def _entries(folder: Path) -> Iterator[tuple[str, int]]:
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in (*folders, *files)):
            yield path.relative_to(folder).as_posix(), path.lstat().st_mode
