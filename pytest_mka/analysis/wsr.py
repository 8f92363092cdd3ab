"""Weighted satisfaction rates."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import fsum
from statistics import fmean
from typing import Literal

from pytest_mka.records.results import AttemptId, Verdict, Wsr

Metric = Literal["climb", "regression", "overall"]
METRICS: tuple[Metric, ...] = ("climb", "regression", "overall")
_ROUNDING = 1e-9


def reaches(score: float, threshold: float) -> bool:
    """Compare scores with this and `exceeds`, since in floating point 0.7 - 0.2 is below 0.5."""
    return score >= threshold - _ROUNDING


def exceeds(score: float, threshold: float) -> bool:
    return not reaches(threshold, score)


def unscored_attempts(verdicts: Iterable[Verdict]) -> set[AttemptId]:
    """Attempts with a criterion that should have been judged and was not. They have no WSR."""
    return {(v.task, v.repeat) for v in verdicts if v.status in ("error", "unfinished")}


def scored_attempts(verdicts: Sequence[Verdict]) -> dict[AttemptId, list[Verdict]]:
    """The verdicts that count towards scores, by attempt."""
    attempts, others = defaultdict(list), []
    for verdict in verdicts:
        if verdict.status == "judged":
            attempts[verdict.task, verdict.repeat].append(verdict)
        else:
            others.append(verdict)
    unscored = unscored_attempts(others)
    return {attempt: judged for attempt, judged in attempts.items() if attempt not in unscored}


def in_metric(verdicts: Iterable[Verdict], metric: Metric) -> list[Verdict]:
    return list(verdicts) if metric == "overall" else [v for v in verdicts if v.split == metric]


def attempt_wsr(verdicts: Sequence[Verdict]) -> float | None:
    possible = fsum([weight for verdict in verdicts if (weight := verdict.weight) > 0])
    earned = fsum([verdict.weight for verdict in verdicts if verdict.met])
    return max(0.0, earned) / possible if possible else None


def task_wsrs(verdicts: Sequence[Verdict], metric: Metric) -> dict[str, float]:
    """Each task's mean over its repeats. A task with nothing to earn is left out."""
    return _task_means(scored_attempts(verdicts), metric)


def task_wsrs_by_metric(verdicts: Sequence[Verdict]) -> dict[Metric, dict[str, float]]:
    attempts = scored_attempts(verdicts)
    return {metric: _task_means(attempts, metric) for metric in METRICS}


def _task_means(attempts: Mapping[AttemptId, list[Verdict]], metric: Metric) -> dict[str, float]:
    repeats = defaultdict(list)
    for (task, _), judged in attempts.items():
        if (score := attempt_wsr(in_metric(judged, metric))) is not None:
            repeats[task].append(score)
    return {task: fmean(scores) for task, scores in repeats.items()}


def mean_wsr(verdicts: Sequence[Verdict], metric: Metric) -> float | None:
    scores = task_wsrs(verdicts, metric)
    return fmean(scores.values()) if scores else None


def wsr(verdicts: Sequence[Verdict]) -> Wsr:
    by_metric = task_wsrs_by_metric(verdicts).items()
    return Wsr(**{str(metric): fmean(scores.values()) for metric, scores in by_metric if scores})


def regression_pass_rate(verdicts: Sequence[Verdict]) -> float | None:
    """Unweighted, and pooled over tasks and repeats."""
    passes = [
        bool(verdict.satisfied)
        for judged in scored_attempts(verdicts).values()
        for verdict in in_metric(judged, "regression")
    ]
    return fmean(passes) if passes else None
