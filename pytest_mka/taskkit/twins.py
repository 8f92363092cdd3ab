"""Flawed twins: copies of the reference, each with one planted fault that a grader must catch."""

from collections.abc import Sequence
from pathlib import Path

from pytest_mka.authoring.task_yaml import wrapped_yaml
from pytest_mka.tasks.twins import Twin


def flawed(name: str, fault: str, fails: Sequence[str]) -> Twin:
    """Its folder is relative to the task's, which a recipe does not know yet."""
    return Twin(Path("flawed", name), fault, tuple(fails))


def write_twin(twin: Twin, task_folder: Path) -> Path:
    """Write `flawed/NAME.yaml`, and return the empty `flawed/NAME/` for the submission."""
    folder = task_folder / twin.folder
    folder.mkdir(parents=True)
    text = wrapped_yaml({"fault": twin.fault, "fails": list(twin.fails)})
    folder.with_name(f"{folder.name}.yaml").write_text(text, encoding="utf-8")
    return folder
