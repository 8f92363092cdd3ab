"""In the main process: check before the run, gather the outcomes, and decide the exit status."""

import os
import shutil
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress

import pytest

from pytest_mka.analysis.gates import GateResult
from pytest_mka.analysis.tally import tally
from pytest_mka.analysis.wsr import unscored_attempts
from pytest_mka.errors import FileError, MkaError
from pytest_mka.evaluation.archive import archive
from pytest_mka.evaluation.plan import Plan
from pytest_mka.plugin.state import NO_AGENT, Pick, State
from pytest_mka.report.summary import Invocation, summary_lines
from pytest_mka.results import AttemptSummary, Outcome, Results, TaskSummary, Verdict, unjudged
from pytest_mka.store.files import write_record
from pytest_mka.text import one_line, printable

_NOT_REACHED = unjudged("unfinished", "the run ended before it")
_DRY_RUNS = ("collectonly", "setupplan", "showfixtures", "show_fixtures_per_test", "cacheshow")


class Reporter:
    def __init__(self, state: State) -> None:
        self._state = state
        self._config = state.config
        self._is_dry = any(self._config.getoption(name, None) for name in _DRY_RUNS)
        self._has_begun = False
        self._collection_errors = 0
        self._plan: Plan | None = None
        self._outcomes: dict[Pick, Outcome] = {}
        self._unsatisfied = 0
        self._summary: list[str] = []

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self._collection_errors += report.failed

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self) -> None:
        if not self._is_dry and not self._config.pluginmanager.has_plugin("dsession"):
            self.begin()

    def begin(self) -> None:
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
                self._plan = self._prepare()
            except MkaError as error:
                raise pytest.UsageError(printable(str(error))) from None
        self._has_begun = True

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if (pick := self._state.picks.get(report.nodeid)) is None:
            return
        if sent := getattr(report, "mka_outcome", None):
            self._outcomes[pick] = Outcome(**sent)
        elif report.when == "setup" and not report.passed:
            why = one_line(report.longreprtext[-300:])
            self._outcomes[pick] = unjudged("error" if report.failed else "skipped", why)
        elif report.when == "call" and report.failed:
            self._unsatisfied += 1

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None]:
        """Around the terminal's own hook, so that the gates' verdict is the last thing printed."""
        if not self._has_begun:
            return (yield)
        results = self._results()
        problems = list(self._save(results))
        gates = [gate.check(results.verdicts) for gate in self._state.settings.gates]
        is_sound = not problems and not unscored_attempts(results.verdicts)
        session.exitstatus = self._exit_status(session, gates, is_sound)
        self._summary = self._summarise(results)
        if self._plan:
            self._state.run.ledger.discard()
        yield
        for problem in problems:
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
                terminalreporter.write_line(line)

    def _prepare(self) -> Plan:
        run, units = self._state.run, list(self._state.units.values())
        plan = Plan.of(run, units)
        findings = list(plan.findings())
        if missing := [finding for finding in findings if finding.level == "missing"]:
            listing = "".join(f"\n  {finding}" for finding in missing)
            raise MkaError(f"pytest-mka cannot start, and has spent nothing:{listing}")
        run.folder.create()
        for unit in units if run.settings.fresh else ():
            run.folder.set_aside(unit.task.id, unit.repeat)
        for finding in findings:
            if finding.level == "warning":
                self._say(f"mka: warning: {finding}", yellow=True)
        self._say(f"mka: {plan}", bold=True)
        return plan

    def _results(self) -> Results:
        state = self._state
        verdicts = [
            Verdict.of(
                unit.task,
                repeat,
                criterion,
                self._outcomes.get(Pick(file, repeat, criterion.id), _NOT_REACHED),
            )
            for (file, repeat), unit in state.units.items()
            for criterion in unit.criteria
        ]
        return tally(
            state.settings.run,
            verdicts,
            self._attempts(self._plan) if self._plan else (),
            (
                TaskSummary.of(checks.task, state.settings.project)
                for checks in state.tasks.values()
            ),
            state.run.identity if self._plan else {},
            state.settings.repeat,
        )

    def _attempts(self, plan: Plan) -> Iterator[AttemptSummary]:
        for unit in self._state.units.values():
            with suppress(FileError):
                if summary := plan.run.summary(unit.task, unit.repeat):
                    is_reused = (unit.task.id, unit.repeat) in plan.reused
                    yield summary.model_copy(update={"reused": is_reused})

    def _save(self, results: Results) -> Iterator[str]:
        """Yields what went wrong. The summary is still worth printing then."""
        state = self._state
        savers: list[Callable[[], None]] = []
        if self._plan:
            savers.append(lambda: archive(state.run, list(state.tasks.values()), results))
        if (path := state.settings.json) and (state.tasks or state.settings.gates):
            savers.append(lambda: write_record(path, results))
        for save in savers:
            try:
                save()
            except MkaError as error:
                yield printable(str(error))

    def _exit_status(self, session: pytest.Session, gates: list[GateResult], is_sound: bool) -> int:
        status, failed = session.exitstatus, pytest.ExitCode.TESTS_FAILED
        if status not in (pytest.ExitCode.OK, failed):
            return status
        if not is_sound or not all(gate.holds for gate in gates):
            return failed
        only_unsatisfied = session.testsfailed == self._unsatisfied and not session.shouldfail
        return pytest.ExitCode.OK if gates and only_unsatisfied else status

    def _summarise(self, results: Results) -> list[str]:
        if not self._plan:
            return [f"Nothing was attempted: {NO_AGENT.reason}."] if results.verdicts else []
        run = self._plan.run
        invocation = Invocation(
            reused_verdicts=self._plan.reused_verdicts,
            paid=run.ledger.spent,
            folder=os.path.relpath(run.folder.path, self._config.invocation_params.dir),
        )
        return summary_lines(results, invocation, max(80, shutil.get_terminal_size().columns))

    def _say(self, line: str, **markup: bool) -> None:
        if terminal := self._config.pluginmanager.get_plugin("terminalreporter"):
            terminal.write_line(line, **markup)
