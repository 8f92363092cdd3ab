"""Put verdicts together into results, with their headline figures."""

from collections.abc import Iterable, Mapping
from typing import Any

from pytest_mka.analysis.wsr import unscored_attempts, wsr
from pytest_mka.common import text
from pytest_mka.records.results import AttemptSummary, Coverage, Results, TaskSummary, Verdict


def tally(
    run: str,
    verdicts: Iterable[Verdict],
    attempts: Iterable[AttemptSummary] = (),
    tasks: Iterable[TaskSummary] = (),
    settings: Mapping[str, Any] | None = None,
    repeats: int = 1,
    uncollected: Mapping[str, str] | None = None,
) -> Results:
    """Rows are sorted by task and repeat, so the order of work leaves no trace."""
    rows = tuple(sorted(verdicts, key=lambda row: (row.task, row.repeat)))
    summaries = tuple(sorted(tasks, key=lambda task: task.id))
    repeats = max([repeats, *(row.repeat for row in rows)])
    judged = sum(row.status == "judged" for row in rows)
    total = max(len(rows), repeats * sum(task.criteria or 0 for task in summaries))
    return Results(
        format=1,
        run=run,
        complete=judged > 0 and not unscored_attempts(rows) and not uncollected,
        uncollected=dict(uncollected or {}),
        wsr=wsr(rows),
        criteria=Coverage(judged=judged, total=total),
        settings=dict(settings or {}),
        tasks=summaries,
        verdicts=rows,
        attempts=tuple(sorted(attempts, key=lambda row: (row.task, row.repeat))),
    )


def sample_notes(results: Results) -> list[str]:
    return [f"This is {results.sample}."] if results.sample else []


def count_overruled(results: Results) -> int:
    return sum(1 for verdict in results.verdicts if verdict.overruled)


def can_retry(results: Results) -> bool:
    """Whether running again could score an attempt's missing verdicts."""
    missing = (v for v in results.verdicts if v.status in ("error", "unfinished"))
    return not all(map(_is_undecided, missing))


def undecided_notes(results: Results) -> list[str]:
    undecided = {(v.task, v.criterion) for v in results.verdicts if _is_undecided(v)}
    note = (
        f"{text.criteria(len(undecided))} cannot be decided from the submission alone. "
        "State the facts in `reference`, or list the files under `grader_inputs`."
    )
    return [note] if undecided else []


def _is_undecided(verdict: Verdict) -> bool:
    return verdict.status == "error" and verdict.judge == "grader"


def count_unsplit(results: Results) -> int:
    return len({(v.task, v.criterion) for v in results.verdicts if not v.split})


def uncollected_gap(results: Results) -> str | None:
    if not results.uncollected:
        return None
    file, why = min(results.uncollected.items())
    files = text.count(len(results.uncollected), "file")
    return text.one_line(f"{files} of the suite could not be loaded, such as {file}: {why}", 400)
