"""Attempt and grade tasks, paying only for what the store lacks."""

import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_mka.agents.base import Agent
from pytest_mka.agents.builtin import BuiltinAgent
from pytest_mka.agents.folder import FolderAgent
from pytest_mka.agents.stirrup import StirrupAgent
from pytest_mka.common.errors import FileError, MkaError, RunStopped
from pytest_mka.common.folders import authors_files, refuse_placeholders, remove_folder
from pytest_mka.common.redaction import redact
from pytest_mka.common.text import digest, printable
from pytest_mka.documents.errors import DocumentError
from pytest_mka.evaluation.config import Settings
from pytest_mka.grading.checks import Checks
from pytest_mka.grading.grader import ModelGrader
from pytest_mka.grading.judging import NO_GRADER, Judges, Judging
from pytest_mka.loop.conversation import LoopLimits
from pytest_mka.models.client import Client
from pytest_mka.models.spec import ModelSpec
from pytest_mka.records.results import AttemptSummary, Outcome, unjudged
from pytest_mka.store.attempt import Attempt, AttemptFolder
from pytest_mka.store.digests import Fingerprints
from pytest_mka.store.ledger import Ledger
from pytest_mka.store.run import RunFolder
from pytest_mka.store.verdicts import VerdictFile
from pytest_mka.tasks.task import Criterion, Task


@dataclass(frozen=True)
class AttemptRequest:
    """One attempt at a task, and the criteria wanted of it."""

    checks: Checks
    repeat: int
    criteria: Sequence[Criterion]
    has_own_tests: bool = False
    """Whether tests of the user's need the attempt too."""

    @property
    def task(self) -> Task:
        return self.checks.task


class Failure(Exception):
    """Why criteria go unjudged, ready to be shown."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.reason)
        self.outcome = outcome


class Run:
    def __init__(
        self,
        settings: Settings,
        invocation: str,
        private: Sequence[Path],
        fingerprints: Fingerprints | None = None,
    ) -> None:
        self.settings = settings
        self._fingerprints = fingerprints or Fingerprints({})
        self.folder = RunFolder(settings.store, settings.run)
        self.ledger = Ledger(settings.store, invocation, settings.budget)
        self.sandboxes = settings.sandbox(private)
        self._clients: list[Client] = []
        self.agent = self._agent()
        spec = settings.grader
        grader = ModelGrader(self._client(spec), self.sandboxes) if spec else None
        self.judges = Judges(self.sandboxes, grader, settings.votes)

    @property
    def identity(self) -> dict[str, Any]:
        """The settings that two sets of results must share to be parts of one run."""
        grader = self.judges.grader
        return {
            "agent": self.agent.identity,
            "grader": grader.identity if grader else None,
            "votes": self.judges.votes,
        }

    def needs_attempt(self, unit: AttemptRequest) -> bool:
        """No agent is paid for work that nothing would look at."""
        return unit.has_own_tests or any(map(self.judges.can_judge, unit.criteria))

    def refuse_missing_inputs(self, task: Task) -> None:
        if task.missing_inputs and not isinstance(self.agent, FolderAgent):
            raise FileError(
                task.file,
                f"it lacks the input {task.missing_inputs[0]!r}, so it is for grading only. "
                "Import it again with its files, or use --mka-submissions.",
            )

    def attempt_folder(self, task: Task, repeat: int) -> AttemptFolder:
        return self.folder.attempt(task.id, repeat, digest(self._key_fields(task, repeat)))

    def attempt(self, task: Task, repeat: int) -> Attempt:
        """Reuse, resume or make the attempt."""
        with self._failing("the agent's work could not be completed"):
            folder = self.attempt_folder(task, repeat)
            with self.folder.lock(task.id, repeat):
                if (attempt := folder.load()) is None:
                    self.refuse_missing_inputs(task)
                    folder.begin(task.id, self._key_fields(task, repeat))
                    self.ledger.announce(task.id, repeat, "agent", folder.transcript().spend)
                    attempt = folder.finish(self.agent.work(task, folder))
                    remove_folder(folder.room)
                return attempt

    def grade(self, unit: AttemptRequest, attempt: Attempt) -> dict[str, Outcome]:
        """An outcome for each criterion of the unit. Verdicts reached before a fault are kept."""
        judging, fault = None, unjudged("error", "it was not judged")
        try:
            with self._failing("grading failed"), self.folder.lock(unit.task.id, unit.repeat):
                judging = Judging(self.judges, unit.checks, attempt)
                if pending := judging.pending(unit.criteria):
                    self.ledger.announce(unit.task.id, unit.repeat, "grader")
                    judging.judge(pending)
        except Failure as failure:
            fault = failure.outcome
        return {
            criterion.id: (judging and judging.outcome(criterion))
            or (fault if self.judges.can_judge(criterion) else NO_GRADER)
            for criterion in unit.criteria
        }

    def summary(self, task: Task, repeat: int) -> AttemptSummary | None:
        """What the store knows of an attempt. One that is unfinished has cost money too."""
        try:
            return self._summary(task, repeat)
        except FileError:
            # Its criteria have reported the damage.
            return None

    def _summary(self, task: Task, repeat: int) -> AttemptSummary | None:
        folder = self.attempt_folder(task, repeat)
        attempt, grader = folder.load(), self.judges.grader
        if not attempt and not folder.is_started:
            return None
        return AttemptSummary(
            task=task.id,
            repeat=repeat,
            **dict(attempt.spend if attempt else folder.transcript().spend),
            ending=attempt.ending if attempt else None,
            grader=grader.spend(folder) if grader else None,
            folder=folder.path.relative_to(self.folder.store).as_posix(),
            files=tuple(attempt.files) if attempt else (),
            digest=attempt.digest if attempt else None,
            flags=VerdictFile(folder).flags,
        )

    def close(self) -> None:
        for client in self._clients:
            client.close()

    def _agent(self) -> Agent:
        settings = self.settings
        if settings.outsider:
            return settings.outsider(self.ledger)
        assert settings.model
        loop_limits = LoopLimits(settings.max_turns, settings.timeout)
        client = self._client(settings.model)
        if settings.agent == "stirrup":
            return StirrupAgent(client, self.sandboxes, loop_limits, settings.vision, settings.web)
        return BuiltinAgent(client, self.sandboxes, loop_limits, settings.vision, settings.tools)

    def _client(self, spec: ModelSpec) -> Client:
        self._clients.append(Client(spec, self.ledger, self.settings.retry_for))
        return self._clients[-1]

    def _key_fields(self, task: Task, repeat: int) -> Mapping[str, Any]:
        inputs = authors_files(task.input_folder)
        refuse_placeholders(inputs)
        return {
            "prompt": task.prompt,
            "inputs": self._fingerprints.of(inputs),
            "agent": self.agent.identity,
            **self.agent.reads(task, repeat),
        }

    @contextmanager
    def _failing(self, what: str) -> Iterator[None]:
        """Only text leaves here: a traceback's locals could show a key."""
        try:
            yield
        except RunStopped as stop:
            self.ledger.stop(str(stop))
            raise Failure(unjudged("unfinished", f"the run was stopped: {stop}")) from None
        except Exception as error:
            is_known = isinstance(error, MkaError | DocumentError)
            why = str(error) if is_known else f"an unexpected fault\n{traceback.format_exc()}"
            for client in self._clients:
                why = client.spec.redact(why)
            raise Failure(unjudged("error", f"{what}: {printable(redact(why))}")) from None
