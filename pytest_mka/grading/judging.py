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
from pytest_mka.store.verdicts import VerdictFile, Vote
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
        self.keys = self._vote_keys()
        self._verdicts = VerdictFile(attempt.folder)

    def outcome(self, criterion: Criterion) -> Outcome | None:
        """What is known without further work."""
        if by_rule := self._by_rule(criterion):
            return by_rule
        if votes := self._all_votes(criterion):
            return _majority(votes)
        return self._failures.get(criterion.id)

    def pending(self, criteria: Sequence[Criterion]) -> list[Criterion]:
        return [c for c in criteria if not (self._all_votes(c) or self._by_rule(c))]

    def judge(self, pending: Sequence[Criterion]) -> None:
        if checked := [criterion for criterion in pending if criterion.check]:
            self._run_checks(checked)
        if (grader := self._judges.grader) and (rest := [c for c in pending if not c.check]):
            self._ask(grader, rest)

    def _by_rule(self, criterion: Criterion) -> Outcome | None:
        if not self._judges.can_judge(criterion):
            return NO_GRADER
        return ruled_out(criterion, self._submitted)

    def _all_votes(self, criterion: Criterion) -> list[Vote] | None:
        keys, votes = self.keys[criterion.id], self._verdicts.votes
        return [votes[key] for key in keys] if all(key in votes for key in keys) else None

    def _run_checks(self, criteria: Sequence[Criterion]) -> None:
        room = judges_room(self._attempt.folder.path / "check-room", self._attempt)
        with self._judges.sandboxes.open(room) as sandbox:
            submission = open_submission(sandbox, self._attempt.answer)
            outcomes = [self._checks.run(c.check or "", submission) for c in criteria]
        votes = {}
        for criterion, outcome in zip(criteria, outcomes, strict=True):
            if outcome.status == "judged":
                [key] = self.keys[criterion.id]
                votes[key] = Vote(criterion=criterion.id, **dict(outcome))
            else:
                self._failures[criterion.id] = outcome
        self._verdicts.add(votes)
        room.clear()

    def _ask(self, grader: ModelGrader, criteria: Sequence[Criterion]) -> None:
        case = Case(self._checks.task, self._attempt, self._verdicts)
        for vote in range(self._judges.votes):
            wanted = {self.keys[criterion.id][vote]: criterion for criterion in criteria}
            for key, why in grader.grade(case, wanted).items():
                self._failures[wanted[key].id] = unjudged("error", why)

    def _vote_keys(self) -> dict[str, list[str]]:
        """For each criterion, the key of each vote. A key covers all that shapes a verdict."""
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


def _majority(votes: Sequence[Vote]) -> Outcome:
    mets = tuple(bool(vote.met) for vote in votes)
    met = 2 * sum(mets) > len(mets)
    winners = [vote for vote in votes if vote.met == met]
    flags = list(dict.fromkeys(flag for vote in winners for flag in vote.flags))
    if len(winners) < len(votes):
        flags.append(f"split vote, {len(winners)} to {len(votes) - len(winners)}")
    # If a flag is about evidence, show the evidence that it is about.
    speaker = next((vote for vote in winners if vote.flags), winners[0])
    return Outcome(
        met=met,
        reason=speaker.reason,
        judge=speaker.judge,
        evidence=speaker.evidence,
        votes=mets if len(mets) > 1 else (),
        flags=tuple(flags),
    )
