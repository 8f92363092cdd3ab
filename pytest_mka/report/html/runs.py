"""A run, indexed by task and attempt for the pages that show it."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Literal

from pytest_mka.analysis.scores import Score, score
from pytest_mka.analysis.wsr import METRICS, Metric, task_wsrs
from pytest_mka.records.results import AttemptId, TaskSummary, Verdict
from pytest_mka.store.results_file import FoundRun

Outcome = Literal["satisfied", "missed", "error", "skipped"]


def outcome_of(verdict: Verdict) -> Outcome:
    if verdict.satisfied is None:
        return "skipped" if verdict.status == "skipped" else "error"
    return "satisfied" if verdict.satisfied else "missed"


def is_flagged(verdict: Verdict) -> bool:
    is_unfounded = any(item.found is False for item in verdict.evidence) and verdict.met
    return bool(verdict.flags or is_unfounded or len(set(verdict.votes)) > 1)


def count_outcomes(verdicts: Iterable[Verdict]) -> Counter[str]:
    """Those that are `flagged` count under their outcome too."""
    counts = Counter[str]()
    for verdict in verdicts:
        counts[outcome_of(verdict)] += 1
        counts["flagged"] += is_flagged(verdict)
    return counts


class Run:
    def __init__(self, found: FoundRun) -> None:
        self.results = results = found.results
        self.name = results.run
        self.store = found.store
        self.summaries = {(attempt.task, attempt.repeat): attempt for attempt in results.attempts}
        verdicts: dict[AttemptId, list[Verdict]] = defaultdict(list)
        for verdict in results.verdicts:
            verdicts[verdict.task, verdict.repeat].append(verdict)
        self.attempts: Mapping[AttemptId, Sequence[Verdict]] = dict(sorted(verdicts.items()))
        self.repeats: dict[str, list[int]] = {}
        for task, repeat in self.attempts:
            self.repeats.setdefault(task, []).append(repeat)
        described = {task.id: task for task in results.tasks}
        self.tasks = {task: described.get(task, TaskSummary(id=task)) for task in self.repeats}

    @cached_property
    def score(self) -> Score:
        return score(self.results)

    @cached_property
    def task_scores(self) -> Mapping[Metric, Mapping[str, float]]:
        return {metric: task_wsrs(self.results.verdicts, metric) for metric in METRICS}

    def verdicts_of(self, task: str) -> list[Verdict]:
        return [v for repeat in self.repeats[task] for v in self.attempts[task, repeat]]

    def telling_repeat(self, task: str, criterion: str) -> int:
        """The first that missed the criterion, or else the first that has it."""
        verdicts = [v for v in self.verdicts_of(task) if v.criterion == criterion]
        return min(verdicts, key=lambda v: (v.satisfied is not False, v.met is None)).repeat

    def rerun_command(self, verdict: Verdict) -> str | None:
        """None if the results do not say where the task is."""
        if (file := self.tasks[verdict.task].file) is None:
            return None
        # pytest spells out what is not ASCII in a parameter's id.
        name = verdict.criterion.encode("unicode_escape").decode()
        options = list(self.results.options)
        if verdict.repeat > 1:
            name = f"r{verdict.repeat}-{name}"
            options = [option for option in options if not option.startswith("--mka-repeat")]
            options.append(f"--mka-repeat={verdict.repeat}")
        return shlex.join(["pytest", f"{file}::test_criterion[{name}]", *options])
