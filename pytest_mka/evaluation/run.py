"""Attempt and grade tasks, paying only for what the store lacks. Threads may share a `Run`."""

import logging
import traceback
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pluggy

from pytest_mka.agents.base import Agent, Traits
from pytest_mka.common import limits
from pytest_mka.common.cancellation import Cancelled
from pytest_mka.common.errors import FileError, MkaError, RunStopped
from pytest_mka.common.folders import authors_files, refuse_placeholders, remove_folder
from pytest_mka.common.redaction import redact
from pytest_mka.common.text import digest, one_line, printable, slug, without_middle
from pytest_mka.documents.errors import DocumentError
from pytest_mka.evaluation.options.config import Config
from pytest_mka.evaluation.planning.renames import Orphans
from pytest_mka.evaluation.resolving.resolver import Resolver
from pytest_mka.evaluation.suite import AttemptRequest
from pytest_mka.grading.judging import Judges, Judging
from pytest_mka.grading.stored import NO_GRADER
from pytest_mka.records.results import Outcome, unjudged
from pytest_mka.store import keys
from pytest_mka.store.attempt import Attempt, AttemptFolder
from pytest_mka.store.digests import DigestCache
from pytest_mka.store.ledger import Ledger
from pytest_mka.store.run import RunFolder
from pytest_mka.store.verdicts import VerdictFile
from pytest_mka.tasks.task import Task

NO_AGENT = unjudged("skipped", "no agent: add --mka-model=carbon, or --mka-agent=reference")
NOT_REACHED = unjudged("unfinished", "the run ended before it")
_NOTHING_TO_REGRADE = (
    "the store has no finished attempt, and --mka-regrade runs no agent. Leave it out to make one."
)
_KEEPS_DYING = "its process died twice. Look for what ends it, such as a lack of memory."
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluated:
    attempt: Attempt | Outcome
    """The attempt, or why there is none."""
    outcomes: Mapping[str, Outcome]
    """One for each criterion that was wanted."""


class _Failure(Exception):
    """Why criteria go unjudged, ready to be shown."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.reason)
        self.outcome = outcome


class Run:
    def __init__(
        self,
        config: Config,
        hooks: pluggy.HookRelay,
        invocation: str,
        private: Sequence[Path],
        agent: Agent | None = None,
    ) -> None:
        self.config = config
        self.ledger = Ledger(config.run.store, invocation, config.run.budget)
        self.digests = DigestCache(config.run.store)
        resolver = Resolver(config, hooks, self.ledger, private, self.digests)
        self.sandboxes, self.inventory = resolver.sandboxes, resolver.inventory
        self.clients = resolver.clients
        self.agent = agent or resolver.agent()
        self.folder = RunFolder(config.run.store, config.run.run or self._name(invocation))
        grader = resolver.grader()
        self.grader_name = slug(grader.client.spec.name) if grader else "none"
        self.judges = Judges(self.inventory, grader, config.grader.votes, config.grader.batch_size)
        self.selection_key = ""
        self.orphans = Orphans()

    def begin_regrade(self, requests: Iterable[AttemptRequest], invocation: str) -> None:
        """If a regrade of the same selection was cut short, go on with that."""
        self.selection_key = digest(sorted((r.id, [c.id for c in r.wanted]) for r in requests))
        record = self.folder.record()
        grader = record.graders.get(self.grader_name) if record else None
        regrade = grader.regrades.get(self.selection_key, invocation) if grader else invocation
        self.judges = replace(self.judges, regrade=regrade)

    @property
    def traits(self) -> Traits:
        return self.agent.traits if self.agent else Traits()

    @property
    def may_run_agent(self) -> bool:
        return self.traits.does_task and not self.config.grader.regrade

    def repeats(self, task: Task, requested: int | None = None) -> int:
        requested = requested or self.config.run.repeat
        return self.agent.repeats(task, requested) if self.agent else requested

    def needs_attempt(self, request: AttemptRequest) -> bool:
        """No agent is paid for work that nothing would look at."""
        return request.has_own_tests or any(map(self.judges.can_judge, request.wanted))

    def refuse_to_attempt(self, task: Task) -> None:
        """Raise the reason, if the agent must not be given this task."""
        if self.traits.does_task and not self.may_run_agent:
            raise MkaError(_NOTHING_TO_REGRADE)
        if self.traits.does_task and task.missing_inputs:
            raise FileError(
                task.file,
                f"it lacks the input {task.missing_inputs[0]!r}, so it is for grading only. "
                "Import it again with its files, or use --mka-submissions.",
            )

    def key_fields(self, task: Task, repeat: int) -> dict[str, Any]:
        assert self.agent
        extra = self.agent.extra_inputs(task, repeat)
        return keys.key_fields(task.prompt, self._input_digests(task), self.agent.identity, extra)

    def attempt_folder(self, task: Task, repeat: int) -> AttemptFolder:
        return self.find_attempt(task, repeat, self.key_fields(task, repeat))

    def find_attempt(self, task: Task, repeat: int, fields: Mapping[str, Any]) -> AttemptFolder:
        """Grading needs no inputs, so they may be absent, or differ from those of ready work."""
        any_inputs = not self.traits.does_task or not (self.may_run_agent or fields["inputs"])
        own = self.folder.find_attempt(task.id, repeat, fields, any_inputs=any_inputs)
        if own.is_finished or own.is_started:
            return own
        return self.orphans.claim((task.id, repeat), fields, any_inputs) or own

    def adopt(self, task: Task, repeat: int) -> None:
        """Before any work, bring the settings of a stored attempt and its grading up to date."""
        assert self.agent
        grader = self.judges.grader.identity if self.judges.grader else {}
        self.folder.adopt(task.id, self.attempt_folder(task, repeat), self.agent.identity)
        if keys.CODE in grader and (folder := self.attempt_folder(task, repeat)).is_finished:
            with folder.lock():
                VerdictFile(folder).assume_code(grader)

    def evaluate(self, request: AttemptRequest) -> Evaluated:
        """Attempt and grade. Whatever goes wrong becomes the outcome of the criteria."""
        if self.agent is None:
            return Evaluated(NO_AGENT, {criterion.id: NO_AGENT for criterion in request.wanted})
        if not self.needs_attempt(request):
            return Evaluated(NO_GRADER, self._outcomes(request, None, NO_GRADER))
        try:
            with self._failing("the agent's work could not be completed"):
                if self.ledger.deaths(*request.id) >= limits.DEATHS:
                    raise MkaError(_KEEPS_DYING)
                attempt = self.attempt(request.task, request.repeat)
        except _Failure as failure:
            return Evaluated(failure.outcome, self._outcomes(request, None, failure.outcome))
        return Evaluated(attempt, self._grade(request, attempt))

    def attempt(self, task: Task, repeat: int) -> Attempt:
        """Reuse, resume or make the attempt."""
        assert self.agent
        fields = self.key_fields(task, repeat)
        folder = self.find_attempt(task, repeat, fields)
        self.ledger.note_key(task.id, repeat, folder.path.name)
        with folder.lock():
            if attempt := folder.load():
                _log.info("reusing repeat %d of %s", repeat, redact(one_line(task.id)))
                return attempt
            self.refuse_to_attempt(task)
            if self.traits.does_task:
                self.ledger.approve()
            if not folder.is_started:
                folder.begin(task.id, fields)
            with self.ledger.working_on(task.id, repeat, "agent", folder.spend().turns or 0):
                attempt = folder.finish(self.agent.run(task, folder))
            remove_folder(folder.room)
            return attempt

    def close(self) -> None:
        for client in self.clients.values():
            client.close()

    def _grade(self, request: AttemptRequest, attempt: Attempt) -> dict[str, Outcome]:
        """Verdicts that were reached before a fault are kept."""
        judging, fault = None, unjudged("error", "it was not judged")
        try:
            with self._failing("grading failed"), attempt.folder.lock():
                checked = Judging(self.judges, request.checks, attempt)
                with self._working_on(request, checked.new_checks(request.wanted)):
                    checked.run_checks(request.wanted)
                # Only now: until the checks have run, their stored verdicts may be out of date.
                judging = checked
                if pending := judging.for_grader(request.wanted):
                    with self._working_on(request, pending):
                        judging.ask_grader(pending)
        except _Failure as failure:
            fault = failure.outcome
        return self._outcomes(request, judging, fault)

    def _working_on(self, request: AttemptRequest, work: Sized) -> AbstractContextManager[None]:
        return self.ledger.working_on(*request.id, "grader") if work else nullcontext()

    def _outcomes(
        self, request: AttemptRequest, judging: Judging | None, fault: Outcome
    ) -> dict[str, Outcome]:
        return {
            criterion.id: (judging and judging.outcome(criterion))
            or (fault if self.judges.can_judge(criterion) else NO_GRADER)
            for criterion in request.wanted
        }

    def _input_digests(self, task: Task) -> dict[str, str]:
        try:
            inputs = authors_files(task.input_folder)
            refuse_placeholders(inputs)
            return self.digests.of(inputs)
        except FileError:
            if self.may_run_agent:
                raise
            # Grading needs no inputs.
            return {}

    def _name(self, invocation: str) -> str:
        if self.agent is None:
            return "none"
        return self.agent.run_name + ("" if self.traits.reusable else f"-{invocation}")

    @contextmanager
    def _failing(self, what: str) -> Iterator[None]:
        """Only text leaves here: a traceback's locals could show a key."""
        try:
            yield
        except Cancelled:
            raise _Failure(NOT_REACHED) from None
        except RunStopped as stop:
            self.ledger.stop(str(stop))
            raise _Failure(unjudged("unfinished", f"the run was stopped: {stop}")) from None
        except Exception as error:
            is_known = isinstance(error, MkaError | DocumentError)
            why = str(error) if is_known else f"an unexpected fault\n{traceback.format_exc()}"
            for client in self.clients.values():
                why = client.spec.redact(why)
            # Each criterion stores it, and each report shows it.
            why = without_middle(printable(redact(why)), limits.ERROR_CHARACTERS)
            raise _Failure(unjudged("error", f"{what}: {why}")) from None
