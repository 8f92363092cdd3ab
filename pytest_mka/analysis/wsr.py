"""Weighted satisfaction rates."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import fsum
from statistics import fmean
from typing import Literal

from pytest_mka.records.results import AttemptId, Verdict, Wsr

Metric = Literal["climb", "regression", "overall"]
METRICS: tuple[Metric, ...] = ("climb", "regression", "overall")


def unscored_attempts(verdicts: Iterable[Verdict]) -> set[AttemptId]:
    """Attempts with a criterion that should have been judged and was not. They have no WSR."""
    return {(v.task, v.repeat) for v in verdicts if v.status in ("error", "unfinished")}


def scored_attempts(verdicts: Sequence[Verdict]) -> dict[AttemptId, list[Verdict]]:
    """The verdicts that count towards scores, by attempt."""
    unscored = unscored_attempts(verdicts)
    attempts = defaultdict(list)
    for verdict in verdicts:
        if verdict.status == "judged" and (verdict.task, verdict.repeat) not in unscored:
            attempts[verdict.task, verdict.repeat].append(verdict)
    return dict(attempts)


def in_metric(verdicts: Iterable[Verdict], metric: Metric) -> list[Verdict]:
    return [verdict for verdict in verdicts if metric in ("overall", verdict.split)]


def attempt_wsr(verdicts: Sequence[Verdict]) -> float | None:
    possible = fsum(verdict.weight for verdict in verdicts if verdict.weight > 0)
    earned = fsum(verdict.weight for verdict in verdicts if verdict.met)
    return max(0.0, earned) / possible if possible else None


def task_wsrs(verdicts: Sequence[Verdict], metric: Metric) -> dict[str, float]:
    """Each task's mean over its repeats. A task with nothing to earn is left out."""
    repeats = defaultdict(list)
    for (task, _), judged in scored_attempts(verdicts).items():
        if (score := attempt_wsr(in_metric(judged, metric))) is not None:
            repeats[task].append(score)
    return {task: fmean(scores) for task, scores in repeats.items()}


def mean_wsr(verdicts: Sequence[Verdict], metric: Metric) -> float | None:
    scores = task_wsrs(verdicts, metric)
    return fmean(scores.values()) if scores else None


def wsr(verdicts: Sequence[Verdict]) -> Wsr:
    return Wsr(**{metric: mean_wsr(verdicts, metric) for metric in METRICS})


def regression_pass_rate(verdicts: Sequence[Verdict]) -> float | None:
    """Unweighted, and pooled over tasks and repeats."""
    passes = [
        bool(verdict.satisfied)
        for judged in scored_attempts(verdicts).values()
        for verdict in in_metric(judged, "regression")
    ]
    return fmean(passes) if passes else None
