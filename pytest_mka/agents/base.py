"""The interface to an agent."""

from collections.abc import Mapping
from typing import Any, Protocol

from pytest_mka.store.attempt import AttemptFolder, Work
from pytest_mka.tasks.task import Task


class Agent(Protocol):
    @property
    def identity(self) -> Mapping[str, Any]:
        """All about the agent that shapes its work, as JSON. A change pays for new attempts."""

    def reads(self, task: Task, repeat: int) -> Mapping[str, Any]:
        """What else it uses of a task, beyond the brief and the inputs."""

    def work(self, task: Task, folder: AttemptFolder) -> Work:
        """Do the task, or carry on from what is in the folder."""
