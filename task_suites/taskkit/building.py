"""Run a task's build.py, and lay out the folder that it fills."""

import runpy
import shutil
from pathlib import Path


class BuildError(Exception):
    """A task cannot be built; the message says what to do."""


def build_task(task: Path, seed: int, folder: Path) -> None:
    """Build the variant `seed` of `task` in `folder`, which may be the task's own."""
    program = task / "build.py"
    if not program.is_file():
        raise BuildError(f"{task} has no build.py. Name the folder of one task.")
    occupied = folder.exists() and (folder.is_file() or any(folder.iterdir()))
    if occupied and not folder.samefile(task):
        raise BuildError(f"{folder} already holds something. Name a new or empty folder.")
    runpy.run_path(str(program))["build"](seed, folder)


def prepare(folder: Path, source: Path) -> tuple[Path, Path]:
    """Give `folder` the checks from `source`, and return its empty `input/` and `reference/`."""
    inputs, reference = folder / "input", folder / "reference"
    for built in (inputs, reference, folder / "flawed"):
        if built.exists():
            shutil.rmtree(built)
    inputs.mkdir(parents=True)
    reference.mkdir()
    if (source / "checks.py").exists() and not folder.samefile(source):
        shutil.copyfile(source / "checks.py", folder / "checks.py")
    return inputs, reference
