"""What this process knows: the tasks, the selection, and the work done on them."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pytest
from _pytest.assertion.rewrite import rewrite_asserts

from pytest_mka.analysis.split import apply_splits
from pytest_mka.common.errors import FileError
from pytest_mka.evaluation.config import Settings
from pytest_mka.evaluation.run import AttemptRequest, Failure, Run
from pytest_mka.grading.checks import Checks, load_checks
from pytest_mka.grading.judging import NO_GRADER
from pytest_mka.records.results import Outcome, Shard, unjudged
from pytest_mka.store.attempt import Attempt
from pytest_mka.store.digests import Fingerprints
from pytest_mka.tasks.reader import read_task
from pytest_mka.tasks.task import Task

NO_AGENT = unjudged("skipped", "no agent: add --mka-model=carbon, or --mka-agent=reference")
SUBMISSION = "mka_submission"
_FINGERPRINTS = "mka/fingerprints"

UnitId = tuple[str, int]
"""The task's file, and the repeat."""


class ItemRef(NamedTuple):
    """What a test item stands for, in values that can be sent between processes."""

    file: str
    repeat: int
    criterion: str | None
    """None for a test of the user's."""

    @property
    def unit(self) -> UnitId:
        return self.file, self.repeat


STATE = pytest.StashKey["State"]()
ITEM_REF = pytest.StashKey[ItemRef]()
OUTCOME = pytest.StashKey[Outcome]()


class State:
    def __init__(self, config: pytest.Config, settings: Settings, invocation: str) -> None:
        self.config = config
        self.settings = settings
        self.invocation = invocation
        self.tasks: dict[str, Checks] = {}
        """By their file."""
        self.stale_splits: list[str] = []
        self.refs: dict[str, ItemRef] = {}
        """The selected items, by node id."""
        self.units: dict[UnitId, AttemptRequest] = {}
        self.shard: Shard | None = None
        self._skipped: Collection[ItemRef] = ()
        self._files_by_id: dict[str, Path] = {}
        # pytest sets a module's fixtures up again if its items do not run together, as under --ff.
        self._attempts: dict[UnitId, Attempt | Outcome] = {}
        self._outcomes: dict[UnitId, dict[str, Outcome]] = {}

    def load(self, file: Path) -> Checks:
        if str(file) not in self.tasks:
            self.tasks[str(file)] = load_checks(
                self._admitted(read_task(file)),
                lambda tree, source, path: rewrite_asserts(tree, source, path, self.config),
            )
        return self.tasks[str(file)]

    def select(self, refs: dict[str, ItemRef], skipped: Collection[ItemRef] = ()) -> None:
        self.refs, self._skipped = refs, skipped
        wanted: dict[UnitId, set[str | None]] = {}
        for ref in refs.values():
            wanted.setdefault(ref.unit, set()).add(ref.criterion)
        for (file, repeat), ids in wanted.items():
            checks = self.tasks[file]
            criteria = [criterion for criterion in checks.task.criteria if criterion.id in ids]
            self.units[file, repeat] = AttemptRequest(
                checks, repeat, criteria, has_own_tests=None in ids
            )

    @cached_property
    def run(self) -> Run:
        folders = [Path(file).parent for file in self.tasks]
        private = [self.config.rootpath, self.settings.store, *folders]
        return Run(self.settings, self.invocation, private, _cached_fingerprints(self.config))

    def attempt(self, unit: UnitId) -> Attempt | Outcome:
        """The attempt, or what its criteria get because there is none."""
        if unit not in self._attempts:
            self._attempts[unit] = self._attempt(self._without_skipped(unit))
        return self._attempts[unit]

    def outcomes(self, unit: UnitId) -> dict[str, Outcome]:
        if unit not in self._outcomes:
            self._outcomes[unit] = self._grade(self._without_skipped(unit), self.attempt(unit))
        return self._outcomes[unit]

    def close(self) -> None:
        if "run" in vars(self):
            self.run.close()

    def _admitted(self, task: Task) -> Task:
        file, store = task.file, self.settings.store
        if (first := self._files_by_id.setdefault(task.id, file)) != file:
            raise FileError(file, f"{first} has the id {task.id!r} too. Give one its own `id`.")
        if file.is_relative_to(store) or store.is_relative_to(task.input_folder):
            raise FileError(file, f"the store {store} overlaps it. Move it with --mka-store.")
        if self.settings.splits:
            task, stale = apply_splits(task, self.settings.splits)
            self.stale_splits += [f"{task.id} [{criterion}]" for criterion in stale]
        return task

    def _without_skipped(self, unit: UnitId) -> AttemptRequest:
        whole = self.units[unit]
        return replace(
            whole, criteria=[c for c in whole.criteria if (*unit, c.id) not in self._skipped]
        )

    def _attempt(self, unit: AttemptRequest) -> Attempt | Outcome:
        if self.settings.agent is None:
            return NO_AGENT
        if not self.run.needs_attempt(unit):
            return NO_GRADER
        try:
            return self.run.attempt(unit.task, unit.repeat)
        except Failure as failure:
            return failure.outcome

    def _grade(self, unit: AttemptRequest, attempt: Attempt | Outcome) -> dict[str, Outcome]:
        if isinstance(attempt, Attempt):
            return self.run.grade(unit, attempt)
        if attempt.status == "skipped":
            return {criterion.id: attempt for criterion in unit.criteria}
        can_judge = self.run.judges.can_judge
        return {c.id: attempt if can_judge(c) else NO_GRADER for c in unit.criteria}


def _cached_fingerprints(config: pytest.Config) -> Fingerprints:
    """Only the main process saves them: it plans every task, and so has them all."""
    if not hasattr(config, "cache"):
        return Fingerprints({})
    fingerprints = Fingerprints(config.cache.get(_FINGERPRINTS, {}))

    def save() -> None:
        if fingerprints.has_news:
            config.cache.set(_FINGERPRINTS, fingerprints.known)

    if not hasattr(config, "workerinput"):
        config.add_cleanup(save)
    return fingerprints
