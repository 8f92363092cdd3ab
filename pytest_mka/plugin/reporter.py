"""In the main process: begin the evaluation, sum it up, and decide the exit status."""

import gc
import shutil
import sys
from collections.abc import Generator
from functools import partial

import pytest

from pytest_mka.common import text
from pytest_mka.common.errors import SetupError
from pytest_mka.common.gc_pause import gc_paused
from pytest_mka.common.signals import interrupt_on_sigterm
from pytest_mka.evaluation.engine import Conclusion
from pytest_mka.evaluation.readiness.preflight import check_sandbox
from pytest_mka.plugin.outcomes import OutcomeCollector
from pytest_mka.plugin.state import State
from pytest_mka.report.html.progress import OnProgress, ReportProgress
from pytest_mka.report.live import LiveView

_RUN_NOTHING = ("collectonly", "setupplan", "showfixtures", "show_fixtures_per_test", "cacheshow")


class Reporter:
    def __init__(self, state: State) -> None:
        self._state = state
        self._evaluation = state.evaluation
        self._config = state.config
        self._has_begun = False
        self._collection_errors = 0
        self._live: LiveView | None = None
        self._summary: list[str] = []
        self.outcomes = OutcomeCollector(state, self._log)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self._collection_errors += report.failed
        if report.failed:
            path = self._config.rootpath / report.nodeid.partition("::")[0]
            self._evaluation.suite.note_uncollected(path, report.longreprtext.strip()[-300:])

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self) -> bool | None:
        has_begun = not self._is_distributed and self.begin(works_here=True)
        return (has_begun and self._evaluation.config.run.dry_run) or None

    def begin(self, *, works_here: bool) -> bool:
        """Called once the selection is known, and before any test runs."""
        evaluation = self._evaluation
        if any(self._config.getoption(name, None) for name in _RUN_NOTHING):
            return False
        if self._collection_errors and not self._config.getoption("continue_on_collection_errors"):
            # pytest stops here by itself, but xdist would go on and pay.
            if evaluation.is_live and self._is_distributed:
                raise pytest.Session.Interrupted("errors during collection")
            return False
        try:
            with gc_paused():
                announcement = evaluation.begin(check_sandbox if works_here else None)
                # Like the items, the plan lasts as long as pytest does.
                gc.freeze()
        except SetupError as error:
            raise pytest.UsageError(str(error)) from None
        for warning in announcement.warnings:
            self._say(f"mka: warning: {warning}", yellow=True)
        for line in announcement.plan:
            self._say(f"mka: {line}", bold=not line.startswith(" "))
        if (progress := evaluation.progress) and progress.total and self._terminal:
            self._live = LiveView(self._config.get_terminal_writer(), progress)
        if evaluation.progress:
            self._config.add_cleanup(interrupt_on_sigterm())
        self._has_begun = not evaluation.config.run.dry_run
        return True

    @pytest.hookimpl(specname="pytest_enter_pdb")
    def pytest_end_live_view(self) -> None:
        if self._live:
            self._live.close()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None]:
        """Around the terminal's own hook, so that the gates' verdict is the last thing printed."""
        self._evaluation.wind_down(lambda line: self._say(f"mka: {line}"))
        self.pytest_end_live_view()
        if not self._has_begun or session.exitstatus == pytest.ExitCode.USAGE_ERROR:
            return (yield)
        with gc_paused():
            conclusion = self._evaluation.finish(self._report_progress())
        session.exitstatus = self._exit_status(session, conclusion)
        here, width = self._config.invocation_params.dir, shutil.get_terminal_size().columns
        self._summary = self._evaluation.summary(conclusion, here, max(80, width))
        yield
        for problem in conclusion.outputs.problems:
            self._say(f"mka: {problem}", red=True)
        for gate in conclusion.gates:
            self._say(str(gate), bold=True, green=gate.holds, red=not gate.holds)
        return None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> Generator[None]:
        """After pytest's list of failures, which may be long."""
        yield
        if self._summary:
            terminalreporter.write_sep("=", f"mka: {self._evaluation.run.folder.name}")
            for line in self._summary:
                self._say(line)

    def _exit_status(self, session: pytest.Session, conclusion: Conclusion) -> int:
        status, share, codes = session.exitstatus, self._evaluation.share, pytest.ExitCode
        if status == codes.NO_TESTS_COLLECTED and share and share.is_spare:
            status = codes.OK
        if status not in (codes.OK, codes.TESTS_FAILED):
            return status
        if not conclusion.is_sound or not all(gate.holds for gate in conclusion.gates):
            return codes.TESTS_FAILED
        is_excused = conclusion.gates and session.testsfailed == self.outcomes.unsatisfied
        return codes.OK if is_excused and not session.shouldfail else status

    @property
    def _is_distributed(self) -> bool:
        return self._config.pluginmanager.has_plugin("dsession")

    @property
    def _terminal(self) -> pytest.TerminalReporter | None:
        return self._config.pluginmanager.get_plugin("terminalreporter")

    def _report_progress(self) -> OnProgress | None:
        if not (self._terminal and self._evaluation.config.output.html):
            return None
        writer = self._config.get_terminal_writer()
        if writer.width_of_current_line:
            writer.line()
        show = partial(writer.write, flush=True)
        terminal = show if sys.stdout.isatty() else None
        return ReportProgress(lambda line: show(f"mka: {line}\n"), terminal)

    def _log(self, line: str) -> None:
        if self._live:
            self._live.log(line)

    def _say(self, line: str, **markup: bool) -> None:
        if terminal := self._terminal:
            terminal.write_line(text.printable(line), **markup)
