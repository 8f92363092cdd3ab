"""One invocation from start to finish. pytest, the `mka` command and Python all drive this.

A caller loads tasks into the `suite`, makes a `select`ion and calls `begin`. It then asks the
`pool` for each attempt, says what it `reported` of each criterion, and calls `finish`.
"""

import os
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

import pluggy

from pytest_mka.agents.base import Agent
from pytest_mka.analysis.gates import GateResult
from pytest_mka.analysis.gating import apply_gates
from pytest_mka.analysis.wsr import unscored_attempts
from pytest_mka.common import text
from pytest_mka.common.errors import FileError, MkaError, SetupError
from pytest_mka.evaluation.options.config import Config
from pytest_mka.evaluation.outputs import Outputs
from pytest_mka.evaluation.overruled import evaluate_overruled
from pytest_mka.evaluation.planning.plan import Plan
from pytest_mka.evaluation.planning.renames import Orphans
from pytest_mka.evaluation.pool import AttemptPool
from pytest_mka.evaluation.readiness import preflight
from pytest_mka.evaluation.recording import Recorder
from pytest_mka.evaluation.results import ResultsBuilder, Selection
from pytest_mka.evaluation.run import NO_AGENT, NOT_REACHED, Run
from pytest_mka.evaluation.stored.gates import with_latest_gates
from pytest_mka.evaluation.suite import AttemptRequest, Share, Suite
from pytest_mka.grading.checks import Rewrite
from pytest_mka.records.finding import Finding
from pytest_mka.records.results import AttemptId, Outcome, Results
from pytest_mka.report.html.progress import OnProgress
from pytest_mka.report.progress import Progress
from pytest_mka.report.summary import Invocation, summary_lines
from pytest_mka.store.in_use import using
from pytest_mka.store.ledger import Tail
from pytest_mka.store.overrulings import Overrulings
from pytest_mka.store.run_record import RunRecord
from pytest_mka.tasks.layout import EXAMPLES


@dataclass(frozen=True)
class Announcement:
    """What the user must see before anything is paid for."""

    warnings: list[str]
    plan: list[str]


@dataclass(frozen=True)
class Conclusion:
    results: Results
    gates: list[GateResult]
    outputs: Outputs

    @property
    def is_sound(self) -> bool:
        return (
            not self.outputs.problems
            and not unscored_attempts(self.results.verdicts)
            and not self.results.uncollected
        )


class Evaluation:
    def __init__(
        self,
        config: Config,
        hooks: pluggy.HookRelay,
        *,
        invocation: str | None = None,
        private: Sequence[Path] = (),
        rewrite: Rewrite | None = None,
        agent: Agent | None = None,
    ) -> None:
        """Processes that share an `invocation` share its budget. An `agent` that is handed over
        takes the place of the configured one, for the loaded tasks alone."""
        self.config = config
        self.invocation = invocation or _new_invocation()
        self._owns_ledger = invocation is None
        hidden = [config.run.project, config.run.store, EXAMPLES, *private]
        self.run = run = Run(config, hooks, self.invocation, hidden, agent)
        self.suite = Suite(config.run, hidden, rewrite, needs_inputs=run.may_run_agent)
        self.requests: dict[AttemptId, AttemptRequest] = {}
        self.share: Share | None = None
        self.plan: Plan | None = None
        self.progress: Progress | None = None
        """From the moment that work may begin."""
        self.pool = AttemptPool(
            lambda at: evaluate_overruled(run, self._overrulings, self.requests[at]),
            config.run.concurrency,
        )
        self._held = ExitStack()
        self._hooks = hooks
        self._recorder = Recorder(run, self.suite, has_whole_suite=agent is None)
        self._record: RunRecord | None = None
        self._unjudged: dict[AttemptId, dict[str, Outcome]] = {}

    @property
    def is_live(self) -> bool:
        return bool(self.requests and self.run.agent)

    @cached_property
    def _overrulings(self) -> Overrulings:
        return Overrulings.read(self.run.folder.path)

    def select(self, requests: Iterable[AttemptRequest], share: Share | None = None) -> None:
        self.requests, self.share = {request.id: request for request in requests}, share
        self._unjudged = {
            attempt: {criterion.id: NOT_REACHED for criterion in request.criteria}
            for attempt, request in self.requests.items()
        }

        if self.config.grader.regrade:
            # A record that cannot be read is refused by `begin`.
            with suppress(FileError):
                self.run.begin_regrade(self.requests.values(), self.invocation)

    def begin(
        self, sandbox_check: preflight.SandboxCheck | None = preflight.check_sandbox
    ) -> Announcement:
        """Plan, check and record. There is no `sandbox_check` if other machines do the work."""
        if not self.is_live:
            why = "nothing is selected" if self.run.agent else NO_AGENT.reason
            return Announcement([], [f"nothing to do: {why}"] * self.config.run.dry_run)
        try:
            if self.run.folder.path.exists() and not self.config.run.dry_run:
                # What the plan counts on must not be cleaned away.
                self._held.enter_context(using(self.run.folder.path))
            # If they cannot be read, there would be no results to pay for.
            Overrulings.read(self.run.folder.path)
            self._record = self._recorder.stored()
            if self.run.traits.reusable and not self.config.run.fresh:
                self.run.orphans = self._recorder.orphans(self._record)
            self.plan = plan = Plan(self.run, self.requests.values(), self._record)
            findings = (
                list(preflight.check_plan(self.run, plan, sandbox_check)) if sandbox_check else []
            )
            announcement = self._announcement(plan, findings)
            if not self.config.run.dry_run:
                preflight.refuse(finding for finding in findings if finding.level == "missing")
                self._open(plan)
        except SetupError:
            raise
        except MkaError as error:
            preflight.refuse([error])
        return announcement

    def reported(self, attempt: AttemptId, criterion: str, unjudged: Outcome | None) -> None:
        """The user has been shown its verdict, or else this. Until then it is not reached."""
        if unjudged:
            self._unjudged[attempt][criterion] = unjudged
        else:
            self._unjudged[attempt].pop(criterion, None)

    def attempt_reported(self, attempt: AttemptId) -> str | None:
        """Tell the hook. Returns a line of progress, unless all came from the store."""
        if not (self.progress and self._record):
            return None
        hook = self._hooks.pytest_mka_attempt_finished
        if not (self.progress.has_seen(attempt) or hook.get_hookimpls()):
            return None
        record = self._recorder.with_key_used(self._record, attempt)
        builder = ResultsBuilder(self.run.folder, record, self.run.grader_name)
        found = builder.attempt(attempt).selected(attempt, self._selection([attempt]))
        if found.summary and found.summary.ending:
            folder = self.config.run.store / (found.summary.folder or "")
            hook(attempt=found.summary, verdicts=found.verdicts, folder=folder)
        return self.progress.finish(attempt, found.verdicts, time.time())

    def wind_down(self, say: Callable[[str], object]) -> None:
        """Start nothing more, and store the replies that are being paid for."""
        if self.pool.in_flight and not self.pool.is_abandoned:
            attempts = text.count(self.pool.in_flight, "attempt")
            say(f"waiting for {attempts} in flight to be saved; Ctrl-C stops at once")
        self.pool.stop(wait=True)

    def interrupt(self) -> None:
        """Stop at once. The processes that share this invocation send no further request."""
        if self.progress:
            self.run.ledger.stop("it was interrupted.")
        self.pool.stop(wait=False)

    def finish(self, report_progress: OnProgress | None = None) -> Conclusion:
        run, outputs, selection = self.run, Outputs(), self._selection(self.requests)
        gates = self.config.output.fail_under, self.config.output.baseline
        if self.config.run.dry_run:
            selection, gates = replace(selection, unjudged={}), ((), None)
        elif self.share and self.share.is_spare:
            gates = (), None
        gated = None
        if self.progress:
            with outputs.noting(), run.folder.lock():
                record = self._save_record(selection, is_over=True)
                builder = ResultsBuilder(run.folder, record, run.grader_name)
                gated = apply_gates(builder.of(selection), *gates)
                whole = with_latest_gates(run.folder, builder.whole(), gated[0], *gates)
                run.folder.write_results(run.grader_name, whole)
        if gated is None:
            record = self._updated(self._record, selection, is_over=True)
            builder = ResultsBuilder(run.folder, record, run.grader_name)
            gated = apply_gates(builder.of(selection), *gates)
        results, verdicts = gated
        if (self.suite.tasks or self.suite.uncollected or verdicts) and not self.config.run.dry_run:
            outputs.write(run, results, report_progress)
        return Conclusion(results, verdicts, outputs)

    def summary(self, conclusion: Conclusion, here: Path, width: int) -> list[str]:
        def relative(path: Path) -> str:
            return os.path.relpath(path, here) if path.is_relative_to(here) else str(path)

        results, report = conclusion.results, conclusion.outputs.report
        lines = [f"There is {NO_AGENT.reason}."] if results.verdicts else []
        if self.plan:
            paid, folder = self.run.ledger.spent, relative(self.run.folder.path)
            lines = summary_lines(
                results, Invocation(self.plan.reused_verdicts, paid, folder), width
            )
            lines += [*self._stale_splits(), *self._how_to_resume()]
        return [*lines, f"Report: {relative(report)}"] if report else lines

    def close(self) -> None:
        self.pool.stop(wait=False)
        if self._owns_ledger:
            self.run.ledger.discard()
        if not self.pool.in_flight:
            self.run.close()
        self._held.close()

    def _open(self, plan: Plan) -> None:
        run = self.run
        run.folder.create()
        self._held.enter_context(using(run.folder.path))
        self.progress = Progress(len(plan.to_judge), time.time(), Tail(run.ledger.path).events)
        run.ledger.open()
        run.digests.save()
        for attempt in plan.new if self.config.run.fresh else ():
            run.folder.set_aside(*attempt)
        for attempt in (*plan.reused, *plan.resumed):
            run.adopt(self.requests[attempt].task, attempt[1])
        run.orphans = Orphans()
        with run.folder.lock():
            self._save_record(replace(self._selection(self.requests), unjudged={}), is_over=False)

    def _save_record(self, selection: Selection, *, is_over: bool) -> RunRecord:
        """Another process may have changed it since we last looked."""
        is_known = self._record and self._record.date == self.run.folder.date()
        before = self._record if is_known else self._recorder.stored()
        self._record = self._updated(before, selection, is_over=is_over)
        if before is None or (self._record.date, self._record.roots) != (before.date, before.roots):
            self.run.folder.write_record(self._record)
        return self._record

    def _updated(
        self, before: RunRecord | None, selection: Selection, *, is_over: bool
    ) -> RunRecord:
        to_judge = self.plan.to_judge if self.plan else {}
        left = (
            self._unjudged[at].get(c.id) for at in to_judge for c in to_judge[at] if not c.check
        )
        is_cut_short = any(each and each.status != "skipped" and not each.judge for each in left)
        return self._recorder.updated(
            before,
            selection,
            self.share,
            is_worked_on=bool(to_judge),
            is_regraded=is_over and not is_cut_short,
        )

    def _selection(self, attempts: Iterable[AttemptId]) -> Selection:
        return Selection(
            tasks=self.suite.tasks,
            repeats=self.config.run.repeat,
            criteria={at: {c.id for c in self.requests[at].criteria} for at in attempts},
            unjudged=self._unjudged,
            uncollected={
                os.path.relpath(path, self.config.run.project): why
                for path, why in self.suite.uncollected.items()
            },
            reused=self.plan.reused if self.plan else (),
            sample=self.suite.sample,
        )

    def _announcement(self, plan: Plan, findings: Iterable[Finding]) -> Announcement:
        is_dry = self.config.run.dry_run
        warnings = [str(finding) for finding in findings if finding.level != "ok"]
        if self.run.judges.regrade not in (None, self.invocation):
            warnings.append("this goes on with a regrade of the same criteria that was cut short.")
        last = ["a dry run: no model was called, and nothing was changed"] if is_dry else []
        sample = [f"this is {self.suite.sample}"] if self.suite.sample else []
        lines = [*sample, *plan.lines(in_full=is_dry), *(last or self._how_to_resume())]
        return Announcement([*warnings, *self._stale_splits()], lines)

    def _stale_splits(self) -> Iterator[str]:
        if stale := self.suite.stale_splits:
            yield (
                f"stale splits: {text.criteria(len(stale))} changed since the split was derived, "
                f"such as {text.one_line(stale[0], 80)}. "
                "A changed criterion has none until `mka split` is run again."
            )

    def _how_to_resume(self) -> list[str]:
        if self.run.traits.reusable:
            return []
        return [f"To resume or reuse this run, add --mka-run={self.run.folder.name}"]


def _new_invocation() -> str:
    """These sort by time, and differ between calls that start together."""
    now = datetime.now(UTC)
    return f"{now:%Y%m%d-%H%M%S}-{now.microsecond:05x}{uuid.uuid4().hex[:5]}"
