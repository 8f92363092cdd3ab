"""Put two runs on the same footing, and say where they were not."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pytest_mka import text
from pytest_mka.analysis.history import CriterionId, is_edited
from pytest_mka.analysis.intervals import Families, families, in_units
from pytest_mka.analysis.wsr import Metric, scored_attempts, task_wsrs
from pytest_mka.results import Results, Verdict

_SETTINGS = {
    "grader": "the grader differs",
    "votes": "the number of votes differs",
    "agent.limits": "the agent's limits differ",
    "agent.tools": "the agent's tools differ",
}


@dataclass(frozen=True)
class Side:
    """A run, indexed once for all the pairs that it is in."""

    results: Results

    @cached_property
    def verdicts(self) -> Sequence[Verdict]:
        """Those that count towards scores."""
        return [v for rows in scored_attempts(self.results.verdicts).values() for v in rows]

    @cached_property
    def rubric(self) -> Mapping[CriterionId, Verdict]:
        return {(verdict.task, verdict.criterion): verdict for verdict in self.verdicts}

    @cached_property
    def tasks(self) -> set[str]:
        return {task for task, _ in self.rubric}


@dataclass(frozen=True)
class PairedScores:
    """Both runs' WSRs on the same tasks."""

    a: Mapping[str, float]
    b: Mapping[str, float]
    family_of: Families

    @property
    def differences(self) -> Sequence[Sequence[float]]:
        """a minus b for each task, by unit."""
        return in_units({task: self.a[task] - self.b[task] for task in self.a}, self.family_of)


class Pairing:
    """The criteria that both runs were scored on, with the first run's weights and splits."""

    def __init__(self, a: Side, b: Side) -> None:
        self.a, self.b = a, b
        self.tasks = a.tasks & b.tasks
        self._shared: set[CriterionId] = set()
        self._relabelled: dict[CriterionId, dict[str, Any]] = {}
        for key, ours in a.rubric.items():
            if (theirs := b.rubric.get(key)) and asks_the_same(ours, theirs):
                self._shared.add(key)
                if (ours.weight, ours.split) != (theirs.weight, theirs.split):
                    split = ours.split or theirs.split
                    self._relabelled[key] = {"weight": ours.weight, "split": split}
        self.verdicts_a, self.verdicts_b = self._aligned(a), self._aligned(b)

    def scores(self, metric: Metric) -> PairedScores:
        a, b = task_wsrs(self.verdicts_a, metric), task_wsrs(self.verdicts_b, metric)
        shared = sorted(a.keys() & b.keys())
        return PairedScores(
            {task: a[task] for task in shared},
            {task: b[task] for task in shared},
            families(self.b.results, self.a.results),
        )

    def mismatches(self) -> Iterator[str]:
        """Whatever, besides the model, could account for a difference or limits the comparison."""
        a, b = self.a, self.b
        if a.tasks != b.tasks:
            only = (
                f"{len(side.tasks - self.tasks):,} scored only in {side.results.run}"
                for side in (a, b)
                if side.tasks - self.tasks
            )
            yield f"the tasks differ ({len(self.tasks):,} shared, {', '.join(only)})"
        unshared = (a.rubric.keys() | b.rubric.keys()) - self._shared
        if number := sum(task in self.tasks for task, _ in unshared):
            yield (
                f"the rubrics differ (left out: {text.criteria(number)} edited, "
                "or judged in one run only)"
            )
        if self._relabelled:
            yield (
                f"the rubrics differ in the weight or split of "
                f"{text.criteria(len(self._relabelled))} (those of {a.results.run} come first)"
            )
        for name, message in _SETTINGS.items():
            ours, theirs = setting(a.results, name), setting(b.results, name)
            if None not in (ours, theirs) and ours != theirs:
                yield message

    def _aligned(self, side: Side) -> list[Verdict]:
        return [
            verdict.model_copy(update=self._relabelled[key]) if key in self._relabelled else verdict
            for verdict in side.verdicts
            if (key := (verdict.task, verdict.criterion)) in self._shared
        ]


def asks_the_same(one: Verdict, other: Verdict) -> bool:
    return not is_edited(one.digest, other.digest) and (one.weight < 0) == (other.weight < 0)


def setting(results: Results, dotted_name: str) -> Any:
    """None if the results do not record it."""
    found: Any = results.settings
    for name in dotted_name.split("."):
        found = found.get(name) if isinstance(found, dict) else None
    return found
