"""In the main process: check before the run, sum up after it, and decide the exit status."""

import os
import shutil
from collections.abc import Generator, Iterable, Sequence
from pathlib import Path

import pytest

from pytest_mka.agents.own import OwnAgent
from pytest_mka.analysis.gates import GateResult
from pytest_mka.analysis.gating import apply_gates
from pytest_mka.analysis.wsr import unscored_attempts
from pytest_mka.common import text
from pytest_mka.common.errors import MkaError
from pytest_mka.evaluation.plan import Plan
from pytest_mka.memory import without_collector
from pytest_mka.plugin.live import LiveView
from pytest_mka.plugin.outcomes import OutcomeCollector
from pytest_mka.plugin.outputs import Outputs
from pytest_mka.plugin.state import NO_AGENT, State
from pytest_mka.records.finding import Finding
from pytest_mka.records.results import Results
from pytest_mka.report.summary import Invocation, summary_lines

_DRY_RUNS = ("collectonly", "setupplan", "showfixtures", "show_fixtures_per_test", "cacheshow")


def refuse(missing: Iterable[object]) -> None:
    if listing := "".join(f"\n  {problem}" for problem in missing):
        raise pytest.UsageError(f"pytest-mka cannot start, and has spent nothing:{listing}")


class Reporter:
    def __init__(self, state: State, collector: OutcomeCollector) -> None:
        self._state = state
        self._collector = collector
        self._config = state.config
        self._has_begun = False
        self._collection_errors = 0
        self._plan: Plan | None = None
        self._live: LiveView | None = None
        self._summary: list[str] = []

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self._collection_errors += report.failed

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self) -> None:
        is_dry = any(self._config.getoption(name, None) for name in _DRY_RUNS)
        if not is_dry and not self._config.pluginmanager.has_plugin("dsession"):
            self.begin(works_here=True)

    def begin(self, *, works_here: bool) -> None:
        """Called once the selection is known, and before any test runs."""
        state = self._state
        is_live = bool(state.units and state.settings.agent)
        if self._collection_errors and not self._config.getoption("continue_on_collection_errors"):
            # pytest stops here by itself, but xdist would go on and pay.
            if is_live and self._config.pluginmanager.has_plugin("dsession"):
                raise pytest.Session.Interrupted("errors during collection")
            return
        if is_live:
            try:
                self._prepare(works_here)
            except MkaError as error:
                refuse([text.printable(str(error))])
        self._has_begun = True

    def pytest_enter_pdb(self) -> None:
        self._end_live_view()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None]:
        """Around the terminal's own hook, so that the gates' verdict is the last thing printed."""
        self._end_live_view()
        if not self._has_begun or session.exitstatus == pytest.ExitCode.USAGE_ERROR:
            self._discard_ledger()
            return (yield)
        settings = self._state.settings
        with without_collector():
            results, gates = apply_gates(
                self._collector.results(), settings.gates, settings.baseline
            )
            outputs = Outputs(self._state, results)
            outputs.write(to_store=self._plan is not None)
        is_sound = not outputs.problems and not unscored_attempts(results.verdicts)
        session.exitstatus = self._exit_status(session, gates, is_sound)
        self._summary = self._summarise(results)
        self._summary += [f"Report: {self._relative(page)}" for page in outputs.written]
        self._discard_ledger()
        yield
        for problem in outputs.problems:
            self._say(f"mka: {problem}", red=True)
        for gate in gates:
            self._say(str(gate), bold=True, green=gate.holds, red=not gate.holds)
        return None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> Generator[None]:
        """After pytest's list of failures, which may be long."""
        yield
        if self._summary:
            terminalreporter.write_sep("=", f"mka: {self._state.settings.run}")
            for line in self._summary:
                self._say(line)

    def _prepare(self, works_here: bool) -> None:
        run, units = self._state.run, list(self._state.units.values())
        plan = Plan.of(run, units)
        findings: Sequence[Finding] = list(plan.findings()) if works_here else []
        refuse(finding for finding in findings if finding.level == "missing")
        run.folder.create()
        run.ledger.open()
        for unit in units if run.settings.fresh else ():
            run.folder.set_aside(unit.task.id, unit.repeat)
        for warning in (*(f for f in findings if f.level == "warning"), *self._stale()):
            self._say(f"mka: warning: {warning}", yellow=True)
        for line in (str(plan), *self._how_to_resume()):
            self._say(f"mka: {line}", bold=True)
        self._plan, self._live = plan, LiveView(self._config, run.ledger.path, plan.with_work)
        self._collector.expect(plan.reused, self._live.finished)

    def _stale(self) -> list[str]:
        if not (stale := self._state.stale_splits):
            return []
        return [
            f"stale splits: {text.criteria(len(stale))} changed since the split was derived, "
            f"such as {text.one_line(stale[0], 80)}. They have none until `mka split` is run again."
        ]

    def _how_to_resume(self) -> list[str]:
        is_own = isinstance(self._state.run.agent, OwnAgent)
        return [f"To resume or reuse this run, add --mka-run={self._state.settings.run}"] * is_own

    def _exit_status(self, session: pytest.Session, gates: list[GateResult], is_sound: bool) -> int:
        status, failed = session.exitstatus, pytest.ExitCode.TESTS_FAILED
        shard = self._state.shard
        if status == pytest.ExitCode.NO_TESTS_COLLECTED and shard and shard.suite:
            # There are more shards than tasks.
            status = pytest.ExitCode.OK
        if status not in (pytest.ExitCode.OK, failed):
            return status
        if not is_sound or not all(gate.holds for gate in gates):
            return failed
        only_unsatisfied = session.testsfailed == self._collector.unsatisfied
        return (
            pytest.ExitCode.OK if gates and only_unsatisfied and not session.shouldfail else status
        )

    def _summarise(self, results: Results) -> list[str]:
        if not self._plan:
            return [f"Nothing was attempted: {NO_AGENT.reason}."] if results.verdicts else []
        run = self._plan.run
        invocation = Invocation(
            reused_verdicts=self._plan.reused_verdicts,
            paid=run.ledger.spent,
            folder=self._relative(run.folder.path),
        )
        lines = summary_lines(results, invocation, max(80, shutil.get_terminal_size().columns))
        return [*lines, *self._stale(), *self._how_to_resume()]

    def _end_live_view(self) -> None:
        if self._live:
            self._live.close()

    def _discard_ledger(self) -> None:
        if self._plan:
            self._plan.run.ledger.discard()

    def _relative(self, path: Path) -> str:
        here = self._config.invocation_params.dir
        return os.path.relpath(path, here) if path.is_relative_to(here) else str(path)

    def _say(self, line: str, **markup: bool) -> None:
        if terminal := self._config.pluginmanager.get_plugin("terminalreporter"):
            terminal.write_line(text.printable(line), **markup)
