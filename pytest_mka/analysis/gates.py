"""Thresholds that decide a CI job."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from pytest_mka.analysis.all_pass import all_pass
from pytest_mka.analysis.tally import count_unsplit, uncollected_gap
from pytest_mka.analysis.wsr import (
    Metric,
    in_metric,
    mean_wsr,
    reaches,
    regression_pass_rate,
    unscored_attempts,
)
from pytest_mka.common import text
from pytest_mka.common.errors import OptionError, suggest
from pytest_mka.records.results import NEEDS_A_GRADER, Results

_PASS_RATE, _ALL_PASS = "regression-pass-rate", "all-pass"
_SCOPES: dict[str, Metric] = {
    "regression": "regression",
    _PASS_RATE: "regression",
    "climb": "climb",
    "overall": "overall",
    _ALL_PASS: "overall",
}
_NAMES = {_PASS_RATE: "regression pass rate", _ALL_PASS: "all-pass"}


@dataclass(frozen=True)
class GateResult:
    holds: bool
    explanation: str

    def __str__(self) -> str:
        return f"mka gate {'passed' if self.holds else 'FAILED'}: {self.explanation}"


@dataclass(frozen=True)
class Gate:
    metric: str
    percent: float

    @classmethod
    def parse(cls, typed: str) -> Self:
        metric, equals, number = (part.strip() for part in typed.partition("="))
        if not equals:
            raise OptionError(f"{typed!r} is not METRIC=PERCENT. An example: regression=95.")
        if metric not in _SCOPES:
            raise OptionError(f"{metric!r} is not a metric. {suggest(metric, _SCOPES)}")
        try:
            percent = float(number.removesuffix("%"))
        except ValueError:
            percent = math.nan
        if not 0 <= percent <= 100:
            raise OptionError(f"{number!r} is not a percentage. Give a number from 0 to 100.")
        if 0 < percent <= 1 and not number.endswith("%"):
            raise OptionError(
                f"{typed} means {percent:g} percent. Did you mean {metric}={percent * 100:g}? "
                f"If not, write {metric}={number}%."
            )
        return cls(metric, percent)

    def check(self, results: Results) -> GateResult:
        scope = self.scope
        name = _NAMES.get(self.metric, f"{scope} WSR")
        needed = f"{name} must reach {self.percent:g}%"
        if gap := unjudged_gap(results, scope) or self._partial_gap(results):
            return GateResult(False, f"{needed}, but {gap}")
        if (score := self._score(results)) is None:
            return GateResult(False, f"{needed}, but all of its criteria are penalties")
        over = "".join(_coverage(results, scope, is_rate=self.metric in _NAMES))
        if reaches(score * 100, self.percent):
            return GateResult(True, f"{name} {score:.1%} reaches {self.percent:g}%{over}")
        below = f"{self._below(score * 100)}% is below {self.percent:g}%"
        return GateResult(False, f"{name} {below}{over}")

    @property
    def scope(self) -> Metric:
        """The criteria that it covers."""
        return _SCOPES[self.metric]

    def _score(self, results: Results) -> float | None:
        if self.metric == _ALL_PASS:
            return all_pass(results).estimate().value
        if self.metric == _PASS_RATE:
            return regression_pass_rate(results.verdicts)
        return mean_wsr(results.verdicts, self.scope)

    def _partial_gap(self, results: Results) -> str | None:
        if self.metric == _ALL_PASS and (tasks := all_pass(results).incomplete):
            return f"only part of {text.count(len(tasks), 'task')} was selected. Select whole tasks"
        return None

    def _below(self, percent: float) -> str:
        """With enough decimals that it does not look equal to the threshold."""
        shown = (f"{percent:.{decimals}f}" for decimals in range(1, 12))
        return next(number for number in shown if float(number) < self.percent)


def _coverage(results: Results, metric: Metric, *, is_rate: bool) -> Iterator[str]:
    """A clause for each way in which the gate leaves some of the suite out."""
    rows = in_metric(results.verdicts, metric)
    covered = len({row.task for row in rows if is_rate or row.weight > 0})
    suite = {*(task.id for task in results.tasks), *(row.task for row in results.verdicts)}
    if covered < len(suite):
        yield f", over {covered:,} of {len(suite):,} tasks"
    if results.sample:
        yield f", on {results.sample}"
    if metric != "overall" and (unsplit := count_unsplit(results)):
        yield f", leaving out {text.criteria(unsplit)} with no split"


def unjudged_gap(results: Results, metric: Metric) -> str | None:
    """Why no gate on this metric can hold, if so."""
    if gap := uncollected_gap(results):
        return gap
    verdicts = results.verdicts
    covered = in_metric(verdicts, metric)
    if not covered:
        return "no criteria" + ("" if metric == "overall" else " of that split") + " were selected"
    unscored = unscored_attempts(verdicts)
    missing = sum(v.status != "judged" or (v.task, v.repeat) in unscored for v in covered)
    if not missing:
        return None
    gap = f"a verdict or a score is missing for {missing:,} of its {text.criteria(len(covered))}"
    if any(v.reason == NEEDS_A_GRADER for v in covered):
        return f"{gap}. Name a grader, or gate on the checks alone with -m mka_check"
    return gap
