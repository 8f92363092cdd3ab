"""Read a task in either layout."""

from pathlib import Path

from pytest_mka.tasks.layout import TASK_FILES
from pytest_mka.tasks.native import read_native_task
from pytest_mka.tasks.public import read_public_task
from pytest_mka.tasks.task import Task


def read_task(path: Path, *, needs_inputs: bool = True) -> Task:
    """Read and validate the task that this file stands for. No input is opened."""
    if path.name in TASK_FILES:
        return read_native_task(path)
    return read_public_task(path, needs_inputs=needs_inputs)
