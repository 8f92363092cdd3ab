"""In the main process: turn the items' reports back into results."""

from collections import Counter
from collections.abc import Callable, Collection

import pytest

from pytest_mka.analysis.tally import tally
from pytest_mka.analysis.wsr import AttemptId
from pytest_mka.common.text import one_line
from pytest_mka.plugin.state import ItemRef, State, UnitId
from pytest_mka.records.results import (
    AttemptSummary,
    Outcome,
    Results,
    TaskSummary,
    Verdict,
    unjudged,
)

_NOT_REACHED = unjudged("unfinished", "the run ended before it")

OnFinished = Callable[[AttemptId, list[Verdict]], None]


class OutcomeCollector:
    def __init__(self, state: State) -> None:
        self._state = state
        self._outcomes: dict[ItemRef, Outcome] = {}
        self._waiting: Counter[UnitId] = Counter()
        self._reused: Collection[AttemptId] = ()
        self._on_finished: OnFinished | None = None
        self._verdicts: dict[UnitId, list[Verdict]] = {}
        self._attempts: dict[UnitId, AttemptSummary | None] = {}
        self.unsatisfied = 0
        """Items that failed only because their criterion is not satisfied."""

    def expect(self, reused: Collection[AttemptId], on_finished: OnFinished) -> None:
        """An agent is about to work on the selection."""
        self._reused, self._on_finished = reused, on_finished
        self._waiting = Counter(ref.unit for ref in self._state.refs.values())

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        ref = self._state.refs.get(report.nodeid)
        if ref is None or ref.criterion is None:
            return
        if sent := getattr(report, "mka_outcome", None):
            self._outcomes[ref] = Outcome.model_validate(sent)
        elif report.when == "setup" and not report.passed:
            why = one_line(report.longreprtext[-300:])
            self._outcomes[ref] = unjudged("error" if report.failed else "skipped", why)
        elif report.when == "call" and report.failed:
            self.unsatisfied += 1

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        if (ref := self._state.refs.get(nodeid)) and self._on_finished:
            self._waiting[ref.unit] -= 1
            if self._waiting[ref.unit] == 0:
                self._finish(ref.unit, self._on_finished)

    def results(self) -> Results:
        state, is_live = self._state, self._on_finished is not None
        results = tally(
            state.settings.run,
            (verdict for unit in state.units for verdict in self._verdicts_of(unit)),
            filter(None, map(self._attempt_of, state.units if is_live else ())),
            (
                TaskSummary.of(checks.task, state.settings.project)
                for checks in state.tasks.values()
            ),
            state.run.identity if state.settings.agent else {},
            state.settings.repeat,
        )
        return results.model_copy(update={"options": state.settings.options, "shard": state.shard})

    def _finish(self, unit: UnitId, on_finished: OnFinished) -> None:
        verdicts = self._verdicts[unit] = self._verdicts_of(unit)
        attempt = self._attempts[unit] = self._attempt_of(unit)
        on_finished((self._state.units[unit].task.id, unit[1]), verdicts)
        if attempt and attempt.ending:
            self._state.config.hook.pytest_mka_attempt_finished(
                attempt=attempt,
                verdicts=verdicts,
                folder=self._state.settings.store / (attempt.folder or ""),
            )

    def _verdicts_of(self, unit: UnitId) -> list[Verdict]:
        whole = self._state.units[unit]
        return self._verdicts.get(unit) or [
            Verdict.of(
                whole.task, whole.repeat, c, self._outcomes.get(ItemRef(*unit, c.id), _NOT_REACHED)
            )
            for c in whole.criteria
        ]

    def _attempt_of(self, unit: UnitId) -> AttemptSummary | None:
        if unit in self._attempts:
            return self._attempts[unit]
        task, repeat = self._state.units[unit].task, unit[1]
        summary = self._state.run.summary(task, repeat)
        return summary and summary.model_copy(update={"reused": (task.id, repeat) in self._reused})
