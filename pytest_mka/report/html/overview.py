"""The page of one run: its scores, its tasks, and what the suite is made of."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from pytest_mka.analysis.effort import Effort, mean_effort
from pytest_mka.records.results import TaskSummary
from pytest_mka.report import figures
from pytest_mka.report.caveats import caveats
from pytest_mka.report.html.runs import Run, count_outcomes
from pytest_mka.report.html.unjudged import troubles
from pytest_mka.report.tables import UNKNOWN

_BARS = 10


@dataclass(frozen=True)
class TaskRow:
    task: TaskSummary
    outcomes: Counter[str]
    effort: Effort


def overview(run: Run, inputs: Mapping[str, Collection[str]]) -> dict[str, Any]:
    """`inputs` has the names of each task's inputs, where they are known."""
    return {
        "run": run,
        "metrics": figures.scored_metrics(run.score.estimates),
        "caveats": list(caveats(run.results, run.score)),
        "rows": [_row(run, task) for task in run.tasks.values()],
        "troubles": troubles(run),
        "make_up": [chart for chart in _make_up(run, inputs) if chart[2]],
    }


def _row(run: Run, task: TaskSummary) -> TaskRow:
    verdicts = run.verdicts_of(task.id)
    attempts = [found for n in run.repeats[task.id] if (found := run.summaries.get((task.id, n)))]
    outcomes = count_outcomes(verdicts)
    outcomes["flagged"] += sum(bool(attempt.flags) for attempt in attempts)
    alone = run.results.model_copy(update={"verdicts": verdicts, "attempts": attempts})
    return TaskRow(task, outcomes, mean_effort(alone))


def _make_up(run: Run, inputs: Mapping[str, Collection[str]]) -> list[tuple[str, str, Any]]:
    """For each chart: its title, what it counts, and its bars."""
    domains = Counter(task.domain or UNKNOWN for task in run.tasks.values())
    formats = Counter(
        PurePosixPath(name).suffix.lower().lstrip(".") or "no suffix"
        for names in inputs.values()
        for name in names
    )
    groups = run.score.by.get("deliverable", [])
    deliverables = Counter({g.name or UNKNOWN: g.estimates["overall"].tasks for g in groups})
    weights = Counter({(v.task, v.criterion): v.weight for v in run.results.verdicts}.values())
    files = "files" if len(inputs) == len(run.tasks) else f"files of {len(inputs):,} of the tasks"
    return [
        ("Domains", "tasks", _bars(domains) if set(domains) != {UNKNOWN} else []),
        ("Input formats", files, _bars(formats)),
        ("Deliverable types", "scored tasks", _bars(deliverables)),
        ("Weights", "criteria", _bars({f"{w:g}": weights[w] for w in sorted(weights)}, False)),
    ]


def _bars(counts: Mapping[str, int], by_size: bool = True) -> list[tuple[str, int]]:
    commonest = dict(Counter(counts).most_common(_BARS))
    bars = [
        (name, counts[name]) for name in (commonest if by_size else counts) if name in commonest
    ]
    others = sum(counts.values()) - sum(commonest.values())
    return [*bars, ("others", others)] if others else bars
