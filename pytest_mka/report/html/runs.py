"""A run, indexed by task and attempt for the pages that show it."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Literal

from pytest_mka.analysis.history import CriterionId
from pytest_mka.analysis.pairing import Side
from pytest_mka.analysis.scores import Score, score
from pytest_mka.analysis.wsr import Metric
from pytest_mka.common.errors import MkaError
from pytest_mka.records.results import AttemptId, Coverage, TaskSummary, Verdict
from pytest_mka.records.spend import Spend
from pytest_mka.report.about import About
from pytest_mka.report.html import twins
from pytest_mka.report.misses import Miss, grouped_misses
from pytest_mka.store.results_file import FoundRun
from pytest_mka.store.run import RunFolder

Outcome = Literal["satisfied", "missed", "error", "skipped"]
_STOPPED = "the run was stopped"


def outcome_of(verdict: Verdict) -> Outcome:
    if verdict.satisfied is None:
        return "skipped" if verdict.status == "skipped" else "error"
    return "satisfied" if verdict.satisfied else "missed"


def is_flagged(verdict: Verdict) -> bool:
    is_unfounded = any(item.found is False for item in verdict.evidence) and verdict.met
    return bool(verdict.flags or is_unfounded or len(set(verdict.votes)) > 1)


def count_outcomes(verdicts: Iterable[Verdict]) -> Counter[str]:
    """Those that are `flagged` or `overruled` count under their outcome too."""
    counts = Counter[str]()
    for verdict in verdicts:
        counts[outcome_of(verdict)] += 1
        counts["flagged"] += is_flagged(verdict)
        counts["overruled"] += bool(verdict.overruled)
    return counts


class Run:
    def __init__(self, found: FoundRun, project: Path) -> None:
        self.results = results = found.results
        self.name = results.run
        self.store = _absolute(found.store)
        self.about = About.of(results)
        self.is_of_twins = self.about.agent == twins.AGENT
        self.catches: dict[AttemptId, twins.Catch] = {}
        """Filled as its twins are found in the tasks' folders."""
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
        self.project = self._project(_absolute(project))

    @cached_property
    def score(self) -> Score:
        return score(self.results)

    @cached_property
    def coverage(self) -> Coverage:
        """The results may know of criteria that their rows do not, as a shard's do."""
        counted, stated = self.score.criteria, self.results.criteria
        judged = sum(verdict.met is not None for verdict in self.results.verdicts)
        totals = [each.total for each in (counted, stated) if each]
        return Coverage(judged=judged, total=max(totals, default=judged))

    @cached_property
    def side(self) -> Side:
        return Side(self.results)

    @property
    def task_scores(self) -> Mapping[Metric, Mapping[str, float]]:
        return self.side.scores

    @cached_property
    def agent_spend(self) -> Spend | None:
        return Spend.total(self.results.attempts) if self.results.attempts else None

    @cached_property
    def grader_spend(self) -> Spend | None:
        spends = [attempt.grader for attempt in self.results.attempts if attempt.grader]
        return Spend.total(spends) if spends else None

    @property
    def cost(self) -> float | None:
        spends = [spend for spend in (self.agent_spend, self.grader_spend) if spend]
        return Spend.total(spends).cost_usd if spends else None

    @cached_property
    def misses(self) -> Mapping[str, Sequence[Miss]]:
        return grouped_misses(self.results)

    @cached_property
    def overruled(self) -> Counter[CriterionId]:
        """In how many repeats."""
        return Counter((v.task, v.criterion) for v in self.results.verdicts if v.overruled)

    @cached_property
    def overruled_by_task(self) -> Counter[str]:
        return Counter(task for task, _ in self.overruled.elements())

    @cached_property
    def why_stopped(self) -> str | None:
        """Only the criterion at which a run stopped has the cause. The rest were not reached."""
        reasons = (v.reason or "" for v in self.results.verdicts if v.status == "unfinished")
        return next((reason for reason in reasons if reason.startswith(_STOPPED)), None)

    def verdicts_of(self, task: str) -> list[Verdict]:
        return [v for repeat in self.repeats[task] for v in self.attempts[task, repeat]]

    def repeat_with(self, task: str, criterion: str, satisfied: bool) -> int:
        """The first with this outcome for the criterion, or else the first that has it."""
        verdicts = [v for v in self.verdicts_of(task) if v.criterion == criterion]
        return min(verdicts, key=lambda v: (v.satisfied is not satisfied, v.met is None)).repeat

    def attempt_name(self, task: str, repeat: int) -> str:
        if not self.is_of_twins:
            return f"Repeat {repeat}"
        found = self.catches.get((task, repeat))
        return found.twin.folder.name if found else f"Planted fault {repeat}"

    def _project(self, given: Path) -> Path:
        """The report may be made from a folder outside the run's project."""
        files = [task.file for task in self.tasks.values() if task.file]
        folders = [Path(each.folder).parts for each in self.results.attempts if each.folder]
        if not (files and any(folders)) or any(os.path.isfile(given / f) for f in files):  # noqa: PTH113
            return given
        with suppress(MkaError, OSError):
            if record := RunFolder(self.store, max(folders)[0]).record():
                recorded = _absolute(self.store / record.project)
                return recorded if any((recorded / file).is_file() for file in files) else given
        return given


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))
