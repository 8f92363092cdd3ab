"""Intervals over tasks. Tasks of one family count as one unit."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean
from typing import TypeVar

from pytest_mka.analysis.jackknife import FEWEST_UNITS, Interval, Margins, mean_interval
from pytest_mka.analysis.wsr import Metric, task_wsrs
from pytest_mka.common import text
from pytest_mka.records.results import Results
from pytest_mka.records.spend import Record

Families = Mapping[str, str]
"""The family of each task that has one."""

_Value = TypeVar("_Value")


class Estimate(Record):
    """A figure with its 95% interval, or with the reason why it has none."""

    value: float | None
    interval: Interval | None
    why_no_interval: str | None
    tasks: int
    units: int
    """Families, and tasks that have none."""


def wsr_interval(
    results: Results, metric: Metric, tasks: Collection[str] | None = None
) -> Estimate:
    """A WSR over all tasks, or over those with these ids."""
    verdicts = [v for v in results.verdicts if tasks is None or v.task in tasks]
    return estimate_mean(task_wsrs(verdicts, metric), families(results))


def estimate_mean(scores: Mapping[str, float], family_of: Families) -> Estimate:
    """The mean of tasks' scores, each from 0 to 1."""
    units = in_units(scores, family_of)
    mean = fmean(scores.values()) if scores else None
    interval = None if mean is None else mean_interval(units, Margins(mean, 1 - mean))
    return estimate(mean, interval and interval.within(0, 1), len(scores), len(units))


def estimate_difference(
    a: Mapping[str, float], b: Mapping[str, float], family_of: Families
) -> Estimate:
    """The mean of a minus b, which hold scores for the same tasks."""
    if not a:
        return estimate(None, None, 0, 0)
    units = in_units({task: a[task] - b[task] for task in a}, family_of)
    mean_a, mean_b = fmean(a.values()), fmean(b.values())
    margins = Margins(_margin(max(mean_a, 1 - mean_b)), _margin(max(mean_b, 1 - mean_a)))
    # Either run can fail a task outright, so a sample's skew says little about its short side.
    interval = mean_interval(units, margins, only_widen=True)
    return estimate(mean_a - mean_b, interval and interval.within(-1, 1), len(a), len(units))


def _margin(level: float) -> float:
    """Near either end of the scale a difference comes from a few tasks, which are easily missed.
    In the middle most tasks show it, and simulation finds that a smaller allowance is enough."""
    return max(0.4, 2 * level - 1)


def estimate(value: float | None, interval: Interval | None, tasks: int, units: int) -> Estimate:
    why = None if interval else "there is no score" if value is None else _too_few(tasks, units)
    return Estimate(value=value, interval=interval, why_no_interval=why, tasks=tasks, units=units)


def _too_few(tasks: int, units: int) -> str:
    if units >= FEWEST_UNITS:
        return f"a few of the {sample_size(tasks, units)} outweigh the rest"
    kind = "tasks" if tasks == units else "families"
    return f"an interval needs {FEWEST_UNITS} {kind}, and this has {sample_size(tasks, units)}"


def sample_size(tasks: int, units: int) -> str:
    in_families = f" in {text.count(units, 'family', 'families')}" if units < tasks else ""
    return text.count(tasks, "task") + in_families


def families(*runs: Results) -> Families:
    return {task.id: task.family for run in runs for task in run.tasks if task.family}


def in_units(by_task: Mapping[str, _Value], family_of: Families) -> Sequence[Sequence[_Value]]:
    """Grouped by family, in an order that does not depend on the order of the work."""
    units = defaultdict(list)
    for task in sorted(by_task):
        units[task in family_of, family_of.get(task, task)].append(by_task[task])
    return list(units.values())
