"""A `Criterion` that takes its reference before its weight, and its target before its tags."""

from typing import Any

from pytest_mka.taskkit.rubric import Task
from pytest_mka.tasks import task

__all__ = ["Criterion", "Task"]

_ORDER = ("id", "text", "reference", "weight", "split", "target", "tags", "check")


class Criterion(task.Criterion):
    def __init__(self, *values: Any, **named: Any) -> None:
        super().__init__(**dict(zip(_ORDER[: len(values)], values, strict=True)), **named)
