"""A task is a module, and each criterion is a parametrized item of it."""

from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from pytest_mka.common.errors import FileError, MkaError
from pytest_mka.common.text import printable
from pytest_mka.memory import without_collector
from pytest_mka.plugin import task_module
from pytest_mka.plugin.state import ITEM_REF, STATE, ItemRef, State
from pytest_mka.tasks.task import Criterion, Task
from pytest_mka.tasks.twins import read_twins


class TaskModule(pytest.Module):
    task: Task

    @without_collector()
    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        state = self.config.stash[STATE]
        try:
            self.task = state.load(self.path).task
            self._repeats = repeats_of(self.task, state)
            self._twins = read_twins(self.task) if state.settings.agent == "flawed" else []
            _refuse_clashes(self.task, len(self._repeats))
        except MkaError as error:
            raise self.CollectError(printable(str(error))) from None
        self._file = str(self.path)
        if not self._repeats:
            return []
        self.add_marker(pytest.mark.domain(name=self.task.domain))
        self.extra_keyword_matches.update({self.task.domain, self.task.id})
        return [self._labelled(item) for item in super().collect()]

    def _getobj(self) -> ModuleType:
        """The module that a user would otherwise write for each task."""
        module = ModuleType(task_module.__name__)
        vars(module).update(
            self.config.stash[task_module.FIXTURES],
            __file__=str(self.path),
            pytest_generate_tests=self._parametrize,
            test_criterion=task_module.test_criterion,
        )
        return module

    def funcnamefilter(self, name: str) -> bool:
        """Whatever `python_functions` says."""
        return name == task_module.test_criterion.__name__

    def _parametrize(self, metafunc: pytest.Metafunc) -> None:
        # pytest is slow to sort items by a module's parameter, so one repeat goes without.
        if len(self._repeats) > 1:
            metafunc.parametrize(
                "mka_attempt", self._repeats, ids=repeat_ids(self._repeats), indirect=True
            )
        metafunc.parametrize("criterion", list(map(_param, self.task.criteria)), indirect=True)

    def _labelled(self, item: pytest.Item | pytest.Collector) -> pytest.Item:
        assert isinstance(item, pytest.Function)
        params = item.callspec.params
        criterion, repeat = params["criterion"], params.get("mka_attempt", 1)
        assert isinstance(criterion, Criterion) and isinstance(repeat, int)
        item.stash[ITEM_REF] = ItemRef(self._file, repeat, criterion.id)
        item.extra_keyword_matches.update(criterion.tags)
        item.user_properties += [("weight", criterion.weight), ("split", criterion.split or "")]
        if self._twins and criterion.id in self._twins[repeat - 1].fails:
            item.add_marker(pytest.mark.mka_planted)
        # Point at the rubric, not at the one function that all criteria share.
        vars(item)["reportinfo"] = partial(self._locate, criterion, item.name)
        return item

    def _locate(self, criterion: Criterion, name: str) -> tuple[Path, int, str]:
        line = (criterion.place or "").removeprefix("line ")
        return self.path, int(line) - 1 if line.isdecimal() else 0, name


def repeats_of(task: Task, state: State) -> range:
    is_flawed = state.settings.agent == "flawed"
    return range(1, 1 + (len(read_twins(task)) if is_flawed else state.settings.repeat))


def repeat_ids(repeats: range) -> list[Any]:
    return [f"r{repeat}" if repeat > 1 else pytest.HIDDEN_PARAM for repeat in repeats]


def _param(criterion: Criterion) -> Any:
    marks = _marks(criterion.split, criterion.check and "mka_check")
    return pytest.param(criterion, id=criterion.id, marks=marks)


@cache
def _marks(*names: str | None) -> list[pytest.MarkDecorator]:
    return [getattr(pytest.mark, name) for name in names if name]


def _refuse_clashes(task: Task, repeats: int) -> None:
    """`r2-x` is also the node id of the second repeat of `x`."""
    taken = {f"r{repeat}-{c.id}" for repeat in range(2, repeats + 1) for c in task.criteria}
    for criterion in task.criteria:
        if criterion.id in taken:
            problem = f"the id {criterion.id!r} is also that of a repeat. Rename it."
            raise FileError(criterion.file or task.file, problem, criterion.place)
