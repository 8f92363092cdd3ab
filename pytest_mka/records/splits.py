"""What a split file holds."""

from collections import Counter
from typing import Literal

from pydantic import Field

from pytest_mka.records.spend import Record
from pytest_mka.tasks.task import Split


class Assignment(Record):
    split: Split
    digest: str | None = None
    """Of the criterion as the panel saw it."""


class SplitFile(Record):
    format: Literal[1]
    panel: dict[str, int] = Field(default_factory=dict)
    """Each run's name and its number of repeats."""
    model_share: str | None = None
    repeat_share: str | None = None
    tasks: dict[str, dict[str, Assignment]]

    @property
    def counts(self) -> Counter[Split]:
        return Counter(a.split for criteria in self.tasks.values() for a in criteria.values())

    def split_of(self, task: str, criterion: str, digest: str | None) -> Split | None:
        """None if the panel did not see the criterion as it is now."""
        assigned = self.tasks.get(task, {}).get(criterion)
        return assigned.split if assigned and not is_edited(assigned.digest, digest) else None


def is_edited(one: str | None, other: str | None) -> bool:
    """By two digests of a criterion. Other tools' results have none, so no edit can be seen."""
    return one is not None and other is not None and one != other
