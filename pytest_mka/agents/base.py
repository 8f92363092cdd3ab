"""The interface to an agent. Whatever sets agents apart, they say for themselves."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from pytest_mka.models.spec import ModelSpec
from pytest_mka.records.finding import Finding
from pytest_mka.store.attempt import AttemptFolder, Work
from pytest_mka.store.keys import Identity
from pytest_mka.tasks.task import Task


@dataclass(frozen=True)
class Traits:
    does_task: bool = True
    """It needs the inputs. Otherwise it hands in work that exists."""
    paid: bool = True
    """An attempt may cost money, whether or not we see it spent."""
    metered: bool = True
    """All that it spends goes through us, so a budget can hold it."""
    sandboxed: bool = True
    reusable: bool = True
    """Its identity changes whenever it does. Otherwise each run of it gets a new name."""
    resumable: bool = True
    """Otherwise an attempt that was interrupted starts over."""


class Agent(Protocol):
    traits: Traits

    @property
    def identity(self) -> Identity:
        """All about the agent that shapes its work, as JSON. A change pays for new attempts."""

    @property
    def run_name(self) -> str:
        """What its runs are called, unless the user names them."""

    @property
    def model(self) -> ModelSpec | None:
        """The one that we call for it."""
        return None

    def preflight(self) -> Iterable[Finding]:
        """What it needs, or what the user should know, besides its model and the sandbox."""
        return ()

    def repeats(self, task: Task, requested: int) -> int:
        return requested

    def planted_faults(self, task: Task, repeat: int) -> Collection[str]:
        """The ids of the criteria that this attempt is known not to satisfy."""
        return ()

    def extra_inputs(self, task: Task, repeat: int) -> Mapping[str, Any]:
        """What else it uses of a task, beyond the brief and the inputs."""
        return {}

    def run(self, task: Task, folder: AttemptFolder) -> Work:
        """Do the task, or carry on from what is in the folder."""
