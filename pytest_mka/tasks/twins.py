"""Flawed twins of a task's reference: `flawed/NAME/`, described by `flawed/NAME.yaml`."""

from dataclasses import dataclass
from pathlib import Path

from pytest_mka.common.errors import FileError, suggest
from pytest_mka.tasks.task import Task
from pytest_mka.tasks.yaml_tree import read_yaml


@dataclass(frozen=True)
class Twin:
    folder: Path
    fault: str
    fails: tuple[str, ...]
    """The ids of the criteria that it must not satisfy."""


def read_twins(task: Task) -> list[Twin]:
    """In the order of their names."""
    return [_twin(task, path) for path in sorted(task.file.with_name("flawed").glob("*.yaml"))]


def _twin(task: Task, path: Path) -> Twin:
    nodes = read_yaml(path).mapping("a flawed twin", ("fault", "fails"))
    if "fault" not in nodes or "fails" not in nodes or not path.with_suffix("").is_dir():
        raise FileError(path, f"a twin needs `fault`, `fails` and its files in {path.stem}/.")
    ids = [criterion.id for criterion in task.criteria]
    fails = nodes["fails"].texts("fails")
    for name in fails:
        if name not in ids:
            raise nodes["fails"].error(f"there is no criterion {name!r}. {suggest(name, ids)}")
    return Twin(path.with_suffix(""), nodes["fault"].text("fault"), tuple(fails))
