"""Give each criterion of an attempt to its judge, unless the store has the verdict."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pytest_mka.common.text import digest
from pytest_mka.grading.checks import Checks, open_submission
from pytest_mka.grading.grader import Case, ModelGrader, judges_room
from pytest_mka.grading.rules import ruled_out, submitted_types
from pytest_mka.records.results import Outcome, unjudged
from pytest_mka.sandbox.base import SandboxKind
from pytest_mka.store.attempt import Attempt
from pytest_mka.store.verdicts import Ballot, BallotBook
from pytest_mka.tasks.task import Criterion

NO_GRADER = unjudged("skipped", "it has no check, and --mka-grader=none")


@dataclass(frozen=True)
class Judges:
    sandboxes: SandboxKind
    grader: ModelGrader | None
    votes: int

    def can_judge(self, criterion: Criterion) -> bool:
        return bool(criterion.check or self.grader)


class Judging:
    def __init__(self, judges: Judges, checks: Checks, attempt: Attempt) -> None:
        self._judges = judges
        self._checks = checks
        self._attempt = attempt
        self._submitted = submitted_types(attempt)
        self._failures: dict[str, Outcome] = {}
        self.keys = self._ballot_keys()
        self._book = BallotBook(attempt.folder)

    def outcome(self, criterion: Criterion) -> Outcome | None:
        """What is known without further work."""
        if by_rule := self._by_rule(criterion):
            return by_rule
        if ballots := self._all_ballots(criterion):
            return _majority(ballots)
        return self._failures.get(criterion.id)

    def pending(self, criteria: Sequence[Criterion]) -> list[Criterion]:
        return [c for c in criteria if not (self._all_ballots(c) or self._by_rule(c))]

    def judge(self, pending: Sequence[Criterion]) -> None:
        if checked := [criterion for criterion in pending if criterion.check]:
            self._run_checks(checked)
        if (grader := self._judges.grader) and (rest := [c for c in pending if not c.check]):
            self._ask(grader, rest)

    def _by_rule(self, criterion: Criterion) -> Outcome | None:
        if not self._judges.can_judge(criterion):
            return NO_GRADER
        return ruled_out(criterion, self._submitted)

    def _all_ballots(self, criterion: Criterion) -> list[Ballot] | None:
        keys, ballots = self.keys[criterion.id], self._book.ballots
        return [ballots[key] for key in keys] if all(key in ballots for key in keys) else None

    def _run_checks(self, criteria: Sequence[Criterion]) -> None:
        room = judges_room(self._attempt.folder.path / "check-room", self._attempt)
        with self._judges.sandboxes.open(room) as sandbox:
            submission = open_submission(sandbox, self._attempt.answer)
            outcomes = [self._checks.run(c.check or "", submission) for c in criteria]
        ballots = {}
        for criterion, outcome in zip(criteria, outcomes, strict=True):
            if outcome.status == "judged":
                [key] = self.keys[criterion.id]
                ballots[key] = Ballot(criterion=criterion.id, **dict(outcome))
            else:
                self._failures[criterion.id] = outcome
        self._book.add(ballots)
        room.clear()

    def _ask(self, grader: ModelGrader, criteria: Sequence[Criterion]) -> None:
        case = Case(self._checks.task, self._attempt, self._book)
        for vote in range(self._judges.votes):
            wanted = {self.keys[criterion.id][vote]: criterion for criterion in criteria}
            for key, why in grader.grade(case, wanted).items():
                self._failures[wanted[key].id] = unjudged("error", why)

    def _ballot_keys(self) -> dict[str, list[str]]:
        """For each criterion, the key of each ballot. A key covers all that shapes a verdict."""
        task, grader = self._checks.task, self._judges.grader
        case = digest(self._attempt.digest, task.prompt, length=32)
        by_model = digest(grader and grader.identity)
        keys, twins = {}, Counter[str]()
        for criterion in task.criteria:
            judge = [criterion.check, self._checks.digest] if criterion.check else by_model
            key = digest(case, criterion.digest, judge, length=24)
            # A rubric may ask the same thing twice, and each id gets its own verdict.
            twins[key] += 1
            votes = 1 if criterion.check else self._judges.votes
            keys[criterion.id] = [f"{key}-{twins[key]}-{vote + 1}" for vote in range(votes)]
        return keys


def _majority(ballots: Sequence[Ballot]) -> Outcome:
    votes = tuple(bool(ballot.met) for ballot in ballots)
    met = 2 * sum(votes) > len(votes)
    winners = [ballot for ballot in ballots if ballot.met == met]
    flags = list(dict.fromkeys(flag for ballot in winners for flag in ballot.flags))
    if len(winners) < len(ballots):
        flags.append(f"split vote, {len(winners)} to {len(ballots) - len(winners)}")
    # If a flag is about evidence, show the evidence that it is about.
    speaker = next((ballot for ballot in winners if ballot.flags), winners[0])
    return Outcome(
        met=met,
        reason=speaker.reason,
        judge=speaker.judge,
        evidence=speaker.evidence,
        votes=votes if len(votes) > 1 else (),
        flags=tuple(flags),
    )
