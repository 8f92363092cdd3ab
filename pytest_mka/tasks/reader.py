"""Read a task in either layout."""

from pathlib import Path

from pytest_mka.tasks.layout import TASK_FILES
from pytest_mka.tasks.native import read_native_task
from pytest_mka.tasks.public import read_public_task
from pytest_mka.tasks.task import Task


def read_task(path: Path) -> Task:
    """Read and validate the task that this file stands for. No input is opened."""
    return read_native_task(path) if path.name in TASK_FILES else read_public_task(path)
