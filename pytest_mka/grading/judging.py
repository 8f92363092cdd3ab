"""Give each criterion of an attempt to its judge, unless the store has the verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

from pytest_mka.common.cancellation import end_if_interrupted
from pytest_mka.common.errors import MkaError
from pytest_mka.common.text import one_line
from pytest_mka.documents.errors import BeyondRenderer
from pytest_mka.grading.check_sources import readers_version
from pytest_mka.grading.checks import Checks, unexplained
from pytest_mka.grading.grader import Case, ModelGrader
from pytest_mka.grading.reading import open_submission
from pytest_mka.grading.stored import Question, StoredVerdicts
from pytest_mka.grading.submission import Submission
from pytest_mka.records.results import UNREADABLE, Outcome, unjudged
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
        self._known: dict[str, Outcome] = {}
        self._failures: dict[str, Outcome] = {}
        question = Question(checks.task.prompt, checks.task.criteria, checks.sources)
        grader = judges.grader.identity if judges.grader else None
        self.stored = StoredVerdicts(question, attempt, grader, judges.votes, judges.regrade)

    def outcome(self, criterion: Criterion) -> Outcome | None:
        """What is known without further work."""
        if criterion.id not in self._known:
            if not (outcome := self.stored.outcome(criterion)):
                return self._failures.get(criterion.id)
            self._known[criterion.id] = outcome
        return self._known[criterion.id]

    def new_checks(self, criteria: Sequence[Criterion]) -> list[Criterion]:
        """Those that have not run as they now are, and so may need the sandbox."""
        votes = ((each, self.stored.check_vote(each)) for each in self._checkable(criteria))
        return [each for each, vote in votes if not vote or vote.readers != readers_version()]

    def for_grader(self, criteria: Sequence[Criterion]) -> list[Criterion]:
        theirs = (c for c in criteria if not c.check or self.stored.why_handed_over(c))
        return [criterion for criterion in theirs if not self.outcome(criterion)]

    def run_checks(self, criteria: Sequence[Criterion]) -> None:
        """They are free, and may depend on anything, so no earlier result is trusted."""
        if not (checkable := self._checkable(criteria)):
            return
        with open_submission(self._judges.sandboxes, self._attempt) as submission:
            votes = {self.stored.check_key(c): self._check(c, submission) for c in checkable}
        if any(vote != self.stored.file.votes.get(key) for key, vote in votes.items()):
            end_if_interrupted()
        failed = [key for key, vote in votes.items() if vote is None]
        self.stored.file.add({k: vote for k, vote in votes.items() if vote}, withdraw=failed)

    def ask_grader(self, criteria: Sequence[Criterion]) -> None:
        grader, stored = self._judges.grader, self.stored
        assert grader
        if grader.client.spec.lacks_key:
            variable = grader.client.spec.key_variables[0]
            raise MkaError(f"the grader has no key. Set {variable}, or use --mka-grader=none.")
        grading = Grading(grader=dict(grader.identity), regrade=self._judges.regrade)
        stored.file.add({}, gradings=[grading])
        stored.refresh()
        notes = {c.id: why for c in criteria if (why := stored.why_handed_over(c))}
        case = Case(self._checks.task, self._attempt, stored.file, grading, notes)
        for vote in range(self._judges.votes):
            missing = [criterion for criterion in criteria if not stored.votes(criterion)[vote]]
            wanted = {stored.vote_key(c, grading, vote + 1): c for c in missing}
            for key, why in grader.grade(case, wanted).items():
                self._failures[wanted[key].id] = unjudged("error", why)

    def _checkable(self, criteria: Sequence[Criterion]) -> list[Criterion]:
        return [each for each in criteria if each.check and not self.stored.by_rule(each)]

    def _check(self, criterion: Criterion, submission: Submission) -> Vote | None:
        name, why = criterion.check or "", None
        try:
            outcome = self._checks.run(name, submission)
        except BeyondRenderer as error:
            # Whichever answer costs the work its points, so that it gains nothing by this.
            why, met = one_line(str(error), 500), criterion.is_penalty
            outcome = Outcome(met=met, reason=why, judge="check", flags=(UNREADABLE,))
        if outcome.status != "judged":
            self._failures[criterion.id] = outcome
            return None
        earlier = self.stored.check_vote(criterion)
        if outcome.reason == unexplained(name) and earlier and earlier.met is False:
            outcome = outcome if earlier.unreadable else earlier
        fields = {"criterion": criterion.id, "readers": readers_version(), "unreadable": why}
        return Vote.model_validate(dict(outcome) | fields)
