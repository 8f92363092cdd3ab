"""What the store's earlier work says about new work: why it is needed, and what it may cost."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from pytest_mka.common import text
from pytest_mka.common.errors import FileError
from pytest_mka.evaluation.planning.changes import attempt_changes, identity_changes
from pytest_mka.evaluation.run import Run
from pytest_mka.grading.stored import StoredVerdicts
from pytest_mka.store import keys
from pytest_mka.store.attempt import AttemptFolder, AttemptSettings
from pytest_mka.store.run import stored_attempts
from pytest_mka.store.run_record import RunRecord
from pytest_mka.store.verdicts import Grading, GradingFolder
from pytest_mka.tasks.task import Criterion

_SAMPLE = 200
_CHANGES_SHOWN = 5
_WORKER = ("name", "model_as_typed")


@dataclass(frozen=True)
class _Earlier:
    folder: AttemptFolder
    settings: AttemptSettings

    @property
    def run(self) -> str:
        return self.folder.path.parents[3].name

    @property
    def begun(self) -> float:
        return (self.folder.path / "settings.json").stat().st_mtime


class EarlierWork:
    """Nothing is read until something is to be paid for."""

    def __init__(self, run: Run, record: RunRecord | None) -> None:
        self._run = run
        self._record = record
        self._by_task: dict[str, list[_Earlier]] = {}

    def why_attempt(self, task: str, repeat: int, fields: Mapping[str, Any]) -> str:
        name = self._run.folder.name
        earlier = [each for each in self._attempts(task) if _is_comparable(each, fields)]
        ours = [each for each in earlier if each.run == name]
        if ours and all(each.folder.repeat != repeat for each in ours):
            return "a new repeat"
        earlier = [e for e in ours or earlier if e.folder.is_finished or e.folder.is_started]
        if not (earlier := [each for each in earlier if each.folder.repeat == repeat]):
            return "not attempted before"
        changes, nearest = min(
            ((attempt_changes(each.settings.key_fields, fields), each) for each in earlier),
            key=lambda found: (_is_another_model(found[0]), len(found[0]), -found[1].begun),
        )
        if nearest.run == name:
            return _listed(changes) or "the earlier attempt is of another kind"
        if not changes:
            return f"the same work is stored under another run's name, {nearest.run}"
        return f"{_listed(changes)}, since the run {nearest.run}"

    def why_grade(self, stored: StoredVerdicts, criterion: Criterion) -> str:
        judges = self._run.judges
        assert judges.grader
        if given := sum(map(bool, stored.votes(criterion))):
            return f"votes: {given} to {judges.votes}"
        if stored.why_handed_over(criterion):
            return "our renderer cannot read the work for its check"
        changes = [
            identity_changes(other.grader, judges.grader.identity)
            for other in (*stored.file.gradings, *self._recorded_gradings)
            if stored.vote_key(criterion, other, 1) in stored.file.votes
        ]
        if nearest := min(changes, key=lambda c: (_is_another_model(c), len(c)), default=None):
            return _listed([f"grader {change}" for change in nearest])
        votes = [vote for vote in stored.file.votes.values() if vote.criterion == criterion.id]
        if votes and all(vote.inputs != stored.question.grader_inputs for vote in votes):
            return "the inputs that the grader is shown changed"
        return "the criterion changed" if votes else "not graded before"

    def attempt_costs(self, task: str) -> dict[AttemptFolder, float]:
        """Of this model's finished attempts at this task, or else at any."""
        return self._costs(self._attempts(task)) or self._costs_of_any_task

    @cached_property
    def conversation_costs(self) -> list[float]:
        """Of this grader's model, on any submission."""
        assert self._run.judges.grader
        model = keys.grading_folder_name(self._run.judges.grader.identity)[:-8]
        costs = []
        paths = self._run.folder.store.glob(f"*/attempts/*/r*/*/grading/{model}{'?' * 8}")
        for path in islice(paths, _SAMPLE):
            with suppress(FileError):
                found = GradingFolder.all_of(AttemptFolder(path.parents[1]), path.name)
                costs += [each.spend.cost_usd for each in found if not each.is_open]
        return [cost for cost in costs if cost is not None]

    @cached_property
    def _recorded_gradings(self) -> list[Grading]:
        """The first release listed no graders in its verdict files."""
        graders = self._record.graders.values() if self._record else ()
        return [Grading(grader=each.identity) for each in graders if each.identity]

    @cached_property
    def _costs_of_any_task(self) -> dict[AttemptFolder, float]:
        return self._costs(_read(stored_attempts(self._run.folder.store)))

    def _costs(self, earlier: Iterable[_Earlier]) -> dict[AttemptFolder, float]:
        assert self._run.agent
        worker, costs = _worker(self._run.agent.identity), {}
        alike = (each.folder for each in earlier if _worker(each.settings.agent) == worker)
        for folder in islice((folder for folder in alike if folder.is_finished), _SAMPLE):
            with suppress(FileError):
                if (cost := folder.spend().cost_usd) is not None:
                    costs[folder] = cost
        return costs

    def _attempts(self, task: str) -> list[_Earlier]:
        if task not in self._by_task:
            self._by_task[task] = list(_read(stored_attempts(self._run.folder.store, task)))
        return self._by_task[task]


def _read(folders: Iterable[AttemptFolder]) -> Iterator[_Earlier]:
    for folder in folders:
        with suppress(FileError):
            if settings := folder.settings():
                yield _Earlier(folder, settings)


def _is_comparable(earlier: _Earlier, fields: Mapping[str, Any]) -> bool:
    """Whether it is an agent's work, and not a folder that was handed in."""
    return earlier.settings.key_fields.keys() == fields.keys()


def _worker(agent: keys.Identity) -> tuple[object, ...]:
    return *(agent.get(name) for name in _WORKER), agent.get("model", {}).get("id")


def _is_another_model(changes: list[str]) -> bool:
    return any(change.startswith(("model:", "agent:")) for change in changes)


def _listed(changes: list[str]) -> str:
    more = len(changes) - _CHANGES_SHOWN
    return "; ".join(changes[:_CHANGES_SHOWN] + [text.count(more, "more change")] * (more > 0))
