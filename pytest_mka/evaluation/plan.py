"""What an invocation is about to do and pay for, and whether it can."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

from pytest_mka.agents.base import Agent
from pytest_mka.agents.folder import FolderAgent
from pytest_mka.agents.own import OwnAgent
from pytest_mka.agents.stirrup import StirrupAgent
from pytest_mka.analysis.wsr import AttemptId
from pytest_mka.common import text
from pytest_mka.common.errors import FileError
from pytest_mka.evaluation.preflight import check_model, check_sandbox
from pytest_mka.evaluation.run import AttemptRequest, Run
from pytest_mka.grading.judging import Judging
from pytest_mka.records.finding import Finding
from pytest_mka.tasks.task import Criterion


def check_agent(agent: Agent) -> Iterator[Finding]:
    if isinstance(agent, StirrupAgent) and (lack := agent.missing()):
        yield Finding("missing", "agent stirrup", lack)
    if isinstance(agent, OwnAgent):
        reach = "it runs outside the sandbox, with your files, keys and network"
        yield Finding("warning", "your own agent", reach)


@dataclass
class Plan:
    run: Run
    has_own_tests: bool
    new: int = 0
    resumed: int = 0
    reused: set[AttemptId] = field(default_factory=set)
    reused_verdicts: int = 0
    to_judge: list[Criterion] = field(default_factory=list)
    with_work: int = 0
    """Attempts that need an agent or a judge."""

    @classmethod
    def of(cls, run: Run, units: Sequence[AttemptRequest]) -> Self:
        plan = cls(run, any(unit.has_own_tests for unit in units))
        for unit in units:
            if run.needs_attempt(unit):
                plan._add(unit)
        return plan

    def findings(self) -> Iterator[Finding]:
        """Only what this plan needs is checked, so a rerun from the store needs no key."""
        settings = self.run.settings
        graded = [criterion for criterion in self.to_judge if not criterion.check]
        is_at_work = bool(self.new or self.resumed) and not isinstance(self.run.agent, FolderAgent)
        agent = settings.model if is_at_work else None
        grader = settings.grader if graded else None
        for role, spec in (("agent", agent), ("grader", grader)):
            if spec:
                yield from check_model(role, spec, has_budget=settings.budget is not None)
        if is_at_work:
            yield from check_agent(self.run.agent)
        if agent or self.to_judge or self.has_own_tests:
            needs_browser = any({".html", ".htm"} >= set(c.target) > set() for c in graded)
            is_paid = is_at_work or bool(grader)
            yield from check_sandbox(
                self.run.sandboxes, is_paid=is_paid, needs_browser=needs_browser
            )

    def __str__(self) -> str:
        settings = self.run.settings
        is_free = isinstance(self.run.agent, FolderAgent)
        parts = [text.count(self.new, "new attempt") + ("" if is_free else " to pay for")]
        if self.resumed:
            parts.append(f"{self.resumed:,} to resume")
        if self.reused:
            parts.append(f"{len(self.reused):,} reused")
        graded = sum(not criterion.check for criterion in self.to_judge)
        if settings.grader and graded:
            parts.append(f"{text.criteria(graded)} for {settings.grader.name} to grade")
        return f"run {settings.run}: {', '.join(parts)}"

    def _add(self, unit: AttemptRequest) -> None:
        run = self.run
        criteria = [criterion for criterion in unit.criteria if run.judges.can_judge(criterion)]
        folder = run.attempt_folder(unit.task, unit.repeat)
        try:
            run.refuse_missing_inputs(unit.task)
            attempt = None if run.settings.fresh else folder.load()
            judging = attempt and Judging(run.judges, unit.checks, attempt)
        except FileError:
            # It is reported on that task's own criteria, and the others go on.
            return
        if judging:
            pending = judging.pending(criteria)
            self.reused.add((unit.task.id, unit.repeat))
            self.reused_verdicts += len(criteria) - len(pending)
            self.to_judge += pending
            self.with_work += bool(pending)
            return
        self.to_judge += criteria
        self.with_work += 1
        if folder.is_started and not run.settings.fresh:
            self.resumed += 1
        else:
            self.new += 1
