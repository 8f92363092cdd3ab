"""Give each criterion of an attempt to its judge, unless the store has the verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

from pytest_mka.grading.check_sources import readers_version
from pytest_mka.grading.checks import Checks, open_submission
from pytest_mka.grading.grader import Case, ModelGrader, judges_room
from pytest_mka.grading.stored import Question, StoredVerdicts
from pytest_mka.records.results import Outcome, unjudged
from pytest_mka.sandbox.base import SandboxKind
from pytest_mka.store.attempt import Attempt
from pytest_mka.store.verdicts import Grading, Vote
from pytest_mka.tasks.task import Criterion


@dataclass(frozen=True)
class Judges:
    sandboxes: SandboxKind
    grader: ModelGrader | None
    votes: int
    regrade: str | None = None
    """Names a regrade. Verdicts from before it are not reused."""

    def can_judge(self, criterion: Criterion) -> bool:
        return bool(criterion.check or self.grader)


class Judging:
    def __init__(self, judges: Judges, checks: Checks, attempt: Attempt) -> None:
        self._judges = judges
        self._checks = checks
        self._attempt = attempt
        self._checked: set[str] = set()
        self._known: dict[str, Outcome] = {}
        self._failures: dict[str, Outcome] = {}
        question = Question(checks.task.prompt, checks.task.criteria, checks.sources)
        grader = judges.grader.identity if judges.grader else None
        self.stored = StoredVerdicts(question, attempt, grader, judges.votes, judges.regrade)

    def outcome(self, criterion: Criterion) -> Outcome | None:
        """What is known without further work."""
        if criterion.id not in self._known:
            if self._must_check(criterion) or not (outcome := self.stored.outcome(criterion)):
                return self._failures.get(criterion.id)
            self._known[criterion.id] = outcome
        return self._known[criterion.id]

    def pending(self, criteria: Sequence[Criterion]) -> list[Criterion]:
        return [criterion for criterion in criteria if not self.outcome(criterion)]

    def judge(self, pending: Sequence[Criterion]) -> None:
        if checked := [criterion for criterion in pending if criterion.check]:
            self._run_checks(checked)
        if (grader := self._judges.grader) and (rest := [c for c in pending if not c.check]):
            self._ask(grader, rest)

    def _must_check(self, criterion: Criterion) -> bool:
        if not criterion.check or criterion.id in self._checked or self.stored.by_rule(criterion):
            return False
        [vote] = self.stored.votes(criterion)
        return not vote or vote.readers != readers_version() or bool(self._judges.regrade)

    def _run_checks(self, criteria: Sequence[Criterion]) -> None:
        room = judges_room(self._attempt.folder.path / "check-room", self._attempt)
        with self._judges.sandboxes.open(room) as sandbox:
            submission = open_submission(sandbox, self._attempt.answer)
            outcomes = [self._checks.run(c.check or "", submission) for c in criteria]
        votes = {}
        for criterion, outcome in zip(criteria, outcomes, strict=True):
            if outcome.status == "judged":
                vote = Vote(criterion=criterion.id, readers=readers_version(), **dict(outcome))
                votes[self.stored.check_key(criterion)] = vote
            else:
                self._failures[criterion.id] = outcome
        self.stored.file.add(votes)
        self._checked.update(vote.criterion for vote in votes.values())
        room.clear()

    def _ask(self, grader: ModelGrader, criteria: Sequence[Criterion]) -> None:
        stored = self.stored
        grading = Grading(grader=dict(grader.identity), regrade=self._judges.regrade)
        stored.file.add({}, gradings=[grading])
        stored.refresh()
        case = Case(self._checks.task, self._attempt, stored.file, grading)
        for vote in range(self._judges.votes):
            missing = [criterion for criterion in criteria if not stored.votes(criterion)[vote]]
            wanted = {stored.vote_key(c, grading, vote + 1): c for c in missing}
            for key, why in grader.grade(case, wanted).items():
                self._failures[wanted[key].id] = unjudged("error", why)
