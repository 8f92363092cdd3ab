"""What an invocation is about to do and pay for, and whether it can."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

from pytest_mka import text
from pytest_mka.analysis.wsr import AttemptId
from pytest_mka.errors import FileError
from pytest_mka.evaluation.run import Run, Unit
from pytest_mka.grading.judging import Judging
from pytest_mka.preflight import Finding, check_model, check_sandbox
from pytest_mka.tasks.task import Criterion


@dataclass
class Plan:
    run: Run
    new: int = 0
    resumed: int = 0
    reused: set[AttemptId] = field(default_factory=set)
    reused_verdicts: int = 0
    to_judge: list[Criterion] = field(default_factory=list)

    @classmethod
    def of(cls, run: Run, units: Sequence[Unit]) -> Self:
        plan = cls(run)
        for unit in units:
            if any(map(run.judges.can_judge, unit.criteria)):
                plan._add(unit)
        return plan

    def findings(self) -> Iterator[Finding]:
        """Only what this plan needs is checked, so a rerun from the store needs no key."""
        settings = self.run.settings
        graded = [criterion for criterion in self.to_judge if not criterion.check]
        agent = settings.model if self.new or self.resumed else None
        grader = settings.grader if graded else None
        for role, spec in (("agent", agent), ("grader", grader)):
            if spec:
                yield from check_model(role, spec, has_budget=settings.budget is not None)
        if agent or self.to_judge:
            needs_browser = any({".html", ".htm"} >= set(c.target) > set() for c in graded)
            is_paid = bool(agent or grader)
            yield from check_sandbox(
                self.run.sandboxes, is_paid=is_paid, needs_browser=needs_browser
            )

    def __str__(self) -> str:
        settings = self.run.settings
        parts = [text.count(self.new, "new attempt") + (" to pay for" if settings.model else "")]
        if self.resumed:
            parts.append(f"{self.resumed:,} to resume")
        if self.reused:
            parts.append(f"{len(self.reused):,} reused")
        graded = sum(not criterion.check for criterion in self.to_judge)
        if settings.grader and graded:
            parts.append(f"{text.criteria(graded)} for {settings.grader.name} to grade")
        return f"run {settings.run}: {', '.join(parts)}"

    def _add(self, unit: Unit) -> None:
        run = self.run
        criteria = [criterion for criterion in unit.criteria if run.judges.can_judge(criterion)]
        folder = run.attempt_folder(unit.task, unit.repeat)
        try:
            attempt = None if run.settings.fresh else folder.load()
            judging = attempt and Judging(run.judges, unit.checks, attempt)
        except FileError:
            # It is reported on that task's own criteria, and the others go on.
            return
        if judging:
            pending = [criterion for criterion in criteria if judging.outcome(criterion) is None]
            self.reused.add((unit.task.id, unit.repeat))
            self.reused_verdicts += len(criteria) - len(pending)
            self.to_judge += pending
            return
        self.to_judge += criteria
        if folder.is_started and not run.settings.fresh:
            self.resumed += 1
        else:
            self.new += 1
