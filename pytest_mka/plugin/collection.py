"""A task is a module, and each criterion is a parametrized item of it."""

from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from pytest_mka.errors import FileError, MkaError
from pytest_mka.plugin import task_module
from pytest_mka.plugin.state import PICK, STATE, Pick, State
from pytest_mka.tasks.task import Criterion, Task
from pytest_mka.tasks.twins import read_twins
from pytest_mka.text import printable


class TaskModule(pytest.Module):
    task: Task

    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        state = self.config.stash[STATE]
        try:
            self.task = state.load(self.path).task
            self._repeats = repeats_of(self.task, state)
            self._twins = read_twins(self.task) if state.settings.agent == "flawed" else []
            _refuse_clashes(self.task, len(self._repeats))
        except MkaError as error:
            raise self.CollectError(printable(str(error))) from None
        if not self._repeats:
            return []
        self.add_marker(pytest.mark.domain(name=self.task.domain))
        self.extra_keyword_matches.update({self.task.domain, self.task.id})
        return [self._labelled(item) for item in super().collect()]

    def _getobj(self) -> ModuleType:
        """The module that a user would otherwise write for each task."""
        module = ModuleType(task_module.__name__)
        names = {name: getattr(task_module, name) for name in task_module.__all__}
        vars(module).update(names, __file__=str(self.path), pytest_generate_tests=self._parametrize)
        return module

    def funcnamefilter(self, name: str) -> bool:
        """Whatever `python_functions` says."""
        return name == task_module.test_criterion.__name__

    def _parametrize(self, metafunc: pytest.Metafunc) -> None:
        ids = repeat_ids(self._repeats)
        metafunc.parametrize("mka_attempt", self._repeats, ids=ids, indirect=True, scope="module")
        metafunc.parametrize("criterion", [_param(c) for c in self.task.criteria])

    def _labelled(self, item: pytest.Item | pytest.Collector) -> pytest.Item:
        assert isinstance(item, pytest.Function)
        criterion, repeat = item.callspec.params["criterion"], item.callspec.params["mka_attempt"]
        assert isinstance(criterion, Criterion) and isinstance(repeat, int)
        item.stash[PICK] = Pick(str(self.path), repeat, criterion.id)
        item.extra_keyword_matches.update(criterion.tags)
        item.user_properties += [("weight", criterion.weight), ("split", criterion.split or "")]
        if self._twins and criterion.id in self._twins[repeat - 1].fails:
            item.add_marker(pytest.mark.mka_planted)
        # Point at the rubric, not at the one function that all criteria share.
        vars(item)["reportinfo"] = lambda: (self.path, _line(criterion, self.path), item.name)
        return item


def repeats_of(task: Task, state: State) -> range:
    is_flawed = state.settings.agent == "flawed"
    return range(1, 1 + (len(read_twins(task)) if is_flawed else state.settings.repeat))


def repeat_ids(repeats: range) -> list[Any]:
    return [f"r{repeat}" if repeat > 1 else pytest.HIDDEN_PARAM for repeat in repeats]


def _param(criterion: Criterion) -> Any:
    names = (criterion.split, criterion.check and "mka_check")
    marks = [getattr(pytest.mark, name) for name in names if name]
    return pytest.param(criterion, id=criterion.id, marks=marks)


def _line(criterion: Criterion, file: Path) -> int:
    number = (criterion.place or "").removeprefix("line ")
    return int(number) - 1 if criterion.file == file and number.isdecimal() else 0


def _refuse_clashes(task: Task, repeats: int) -> None:
    """`r2-x` is also the node id of the second repeat of `x`."""
    taken = {f"r{repeat}-{c.id}" for repeat in range(2, repeats + 1) for c in task.criteria}
    for criterion in task.criteria:
        if criterion.id in taken:
            problem = f"the id {criterion.id!r} is also that of a repeat. Rename it."
            raise FileError(criterion.file or task.file, problem, criterion.place)
