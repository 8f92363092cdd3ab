"""Find the tasks that have a build.py, and run one."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pytest_mka.common.errors import FileError, MkaError
from pytest_mka.tasks.layout import TASK_FILES, holds_data, task_file_in
from pytest_mka.tasks.reader import read_task
from pytest_mka.tasks.task import Task

PROGRAM = "build.py"
_CALLER = Path(__file__).with_name("call_build.py")
_DEFINES_BUILD = re.compile(rb"^def build\(\s*seed\b", re.MULTILINE)
_NOT_FOR_CHECKS = re.compile(r"build|conftest|test_.*|.*_test")
_SHOWN_LINES = 30


class BuildFailed(MkaError):
    """A build.py crashed, or what it wrote is not a valid task."""


@dataclass(frozen=True)
class Builder:
    folder: Path
    root: Path
    """The highest folder that build.py may import from."""

    @property
    def program(self) -> Path:
        return self.folder / PROGRAM

    def original(self) -> Task:
        if file := task_file_in(self.folder):
            return read_task(file)
        raise FileError(self.folder, "there is no task.yaml yet. Build it first, with --in-place.")

    def build(self, seed: int, folder: Path) -> Task:
        """Fill a new folder with the task that this seed gives."""
        folder.mkdir(parents=True)
        self._call(seed, folder)
        self._supply_checks(folder)
        file = task_file_in(folder)
        if file is None or file.name not in TASK_FILES:
            raise BuildFailed("It wrote no task.yaml. Write one in the folder that it is given.")
        try:
            return read_task(file)
        except FileError as error:
            # The folder is about to go, so its name would only mislead.
            problem = str(error).replace(f"{folder}{os.sep}", "")
            raise BuildFailed(f"It wrote an invalid task: {problem}") from None

    def _call(self, seed: int, folder: Path) -> None:
        """In a fresh process, so that no build depends on what was built before it."""
        above = [path for path in self.folder.parents if path.is_relative_to(self.root)]
        result = subprocess.run(
            [sys.executable, "-P", _CALLER, self.program, str(seed), folder.absolute(), *above],
            cwd=self.folder,
            # Otherwise the order of a set of strings would differ from one build to the next.
            env=os.environ | {"PYTHONHASHSEED": "0"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            check=False,
        )
        if status := result.returncode:
            lines = result.stderr.strip().splitlines()[-_SHOWN_LINES:]
            if status < 0:
                lines.append(f"It was killed by signal {-status}.")
            raise BuildFailed("\n".join(lines) or f"It exited with status {status}.")

    def _supply_checks(self, folder: Path) -> None:
        """A build need not copy checks.py, nor the modules beside it that it may import."""
        if not (self.folder / "checks.py").exists():
            return
        for module in self.folder.glob("*.py"):
            if not _NOT_FOR_CHECKS.fullmatch(module.stem) and not (folder / module.name).exists():
                shutil.copyfile(module, folder / module.name)


def find_builders(top: Path) -> tuple[list[Builder], list[Path]]:
    """The tasks in or under this folder that can be built, and the folders of the others."""
    if not top.is_dir():
        raise FileError(top, "there is no such folder. Name the folder of a task or of a suite.")
    top = top.resolve()
    builders, others = [], []
    for folder in _task_folders(top, set()):
        if (folder / PROGRAM).is_file():
            # A suite is laid out as SUITE/DOMAIN/TASK, even when only a part of it is named.
            root = min(top, folder.parent.parent, key=lambda path: len(path.parts))
            builders.append(Builder(folder, root))
        else:
            others.append(folder)
    if not builders:
        raise FileError(
            top, "no task here has a build.py. Add one that defines `build(seed, folder)`."
        )
    return builders, others


def _task_folders(folder: Path, seen: set[Path]) -> Iterator[Path]:
    if folder.resolve() in seen or holds_data(folder) or (folder / "pyvenv.cfg").exists():
        return
    seen.add(folder.resolve())
    if task_file_in(folder) or _awaits_first_build(folder):
        yield folder
        return
    for path in sorted(folder.iterdir()):
        if path.is_dir() and not path.name.startswith("."):
            yield from _task_folders(path, seen)


def _awaits_first_build(folder: Path) -> bool:
    """Other tools have a build.py too, and theirs must not be run."""
    program = folder / PROGRAM
    return program.is_file() and _DEFINES_BUILD.search(program.read_bytes()) is not None
