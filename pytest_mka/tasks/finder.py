"""Find the tasks below a folder, without pytest."""

import os
from pathlib import Path

from pytest_mka.common.errors import TaskError
from pytest_mka.tasks.layout import holds_data, task_file_in


def find_task_files(top: Path) -> list[Path]:
    if top.is_file() and (file := task_file_in(top.parent)):
        return [file]
    if not top.is_dir():
        raise TaskError(top, "there is no such folder. Name the folder of a task or of a suite.")
    files: dict[Path, Path] = {}
    seen: set[Path] = set()
    for name, below, names in os.walk(top, followlinks=True):
        folder = Path(name)
        below[:] = sorted(child for child in below if not child.startswith("."))
        if folder.resolve() in seen or holds_data(folder) or "pyvenv.cfg" in names:
            below.clear()
        elif file := task_file_in(folder):
            files[folder] = file
        seen.add(folder.resolve())
    if not files:
        raise TaskError(top, "there is no task in it. Start one with `mka new DIR`.")
    return list(files.values())
