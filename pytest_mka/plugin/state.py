"""What this process knows: the tasks, the selection, and the work done on them."""

import uuid
from collections.abc import Generator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pytest
from _pytest.assertion.rewrite import rewrite_asserts

from pytest_mka.errors import FileError
from pytest_mka.evaluation.run import Failure, Run, Unit
from pytest_mka.grading.checks import Checks, load_checks
from pytest_mka.grading.judging import NO_GRADER
from pytest_mka.results import Outcome, unjudged
from pytest_mka.settings import Settings
from pytest_mka.store.attempt import Attempt
from pytest_mka.tasks.reader import read_task

NO_AGENT = unjudged("skipped", "no agent: add --mka-model=carbon, or --mka-agent=reference")


class Pick(NamedTuple):
    """What a test item stands for, in values that can be sent between processes."""

    file: str
    repeat: int
    criterion: str


STATE = pytest.StashKey["State"]()
PICK = pytest.StashKey[Pick]()
OUTCOME = pytest.StashKey[Outcome]()


class State:
    def __init__(self, config: pytest.Config, settings: Settings) -> None:
        self.config = config
        self.settings = settings
        self.invocation = uuid.uuid4().hex
        self.tasks: dict[str, Checks] = {}
        """By their file."""
        self.picks: dict[str, Pick] = {}
        """The selected items, by node id."""
        self.units: dict[tuple[str, int], Unit] = {}
        self._marked_to_skip: set[Pick] = set()
        self._files_by_id: dict[str, Path] = {}
        # pytest sets a module's fixtures up again if its items are not run together, as under --ff.
        self._attempts: dict[tuple[str, int], Attempt | Outcome] = {}
        self._outcomes: dict[tuple[str, int], dict[str, Outcome]] = {}

    def load(self, file: Path) -> Checks:
        if str(file) not in self.tasks:
            task = read_task(file)
            if (first := self._files_by_id.setdefault(task.id, file)) != file:
                raise FileError(file, f"{first} has the id {task.id!r} too. Give one its own `id`.")
            store = self.settings.store
            if file.is_relative_to(store) or store.is_relative_to(task.input_folder):
                raise FileError(file, f"the store {store} overlaps it. Move it with --mka-store.")
            self.tasks[str(file)] = load_checks(
                task, lambda tree, source, path: rewrite_asserts(tree, source, path, self.config)
            )
        return self.tasks[str(file)]

    def select(self, picks: dict[str, Pick]) -> None:
        self.picks = picks
        wanted: dict[tuple[str, int], set[str]] = {}
        for file, repeat, criterion in picks.values():
            wanted.setdefault((file, repeat), set()).add(criterion)
        for (file, repeat), ids in wanted.items():
            checks = self.tasks[file]
            criteria = [criterion for criterion in checks.task.criteria if criterion.id in ids]
            self.units[file, repeat] = Unit(checks, repeat, criteria)

    @cached_property
    def run(self) -> Run:
        folders = [Path(file).parent for file in self.tasks]
        private = [self.config.rootpath, self.settings.store, *folders]
        return Run(self.settings, self.invocation, private)

    def attempt(self, file: str, repeat: int) -> Attempt | Outcome:
        """The attempt, or what its criteria get because there is none."""
        if (file, repeat) not in self._attempts:
            self._attempts[file, repeat] = self._attempt(self.units[file, repeat])
        return self._attempts[file, repeat]

    def outcomes(self, file: str, repeat: int) -> dict[str, Outcome]:
        if (file, repeat) not in self._outcomes:
            unit = self.units[file, repeat]
            wanted = [c for c in unit.criteria if (file, repeat, c.id) not in self._marked_to_skip]
            self._outcomes[file, repeat] = self._grade(replace(unit, criteria=wanted))
        return self._outcomes[file, repeat]

    def close(self) -> None:
        if "run" in vars(self):
            self.run.close()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        items = [item for item in session.items if PICK in item.stash]
        self.select({item.nodeid: item.stash[PICK] for item in items})
        self._marked_to_skip = {i.stash[PICK] for i in items if i.get_closest_marker("skip")}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Reports are what reaches the controller under xdist."""
        report = yield
        if call.when == "setup" and OUTCOME in item.stash:
            vars(report)["mka_outcome"] = item.stash[OUTCOME].model_dump(exclude_defaults=True)
        return report

    def _attempt(self, unit: Unit) -> Attempt | Outcome:
        if self.settings.agent is None:
            return NO_AGENT
        if not any(map(self.run.judges.can_judge, unit.criteria)):
            return NO_GRADER
        try:
            return self.run.attempt(unit.task, unit.repeat)
        except Failure as failure:
            return failure.outcome

    def _grade(self, unit: Unit) -> dict[str, Outcome]:
        attempt = self.attempt(str(unit.task.file), unit.repeat)
        if isinstance(attempt, Attempt):
            return self.run.grade(unit, attempt)
        if attempt.status == "skipped":
            return {criterion.id: attempt for criterion in unit.criteria}
        can_judge = self.run.judges.can_judge
        return {c.id: attempt if can_judge(c) else NO_GRADER for c in unit.criteria}
