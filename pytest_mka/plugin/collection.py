"""A task is a module, and each criterion is a parametrized item of it."""

import gc
from collections.abc import Iterable
from functools import cache
from types import ModuleType
from typing import Any

import pytest

from pytest_mka.common.errors import FileError, MkaError
from pytest_mka.common.gc_pause import gc_paused
from pytest_mka.common.text import printable
from pytest_mka.evaluation.suite import ItemRef
from pytest_mka.plugin import task_module
from pytest_mka.plugin.state import ITEM_REF, STATE
from pytest_mka.tasks.task import Criterion, Task


class TaskModule(pytest.Module):
    task: Task

    @gc_paused()
    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        evaluation = self.config.stash[STATE].evaluation
        try:
            self.task = task = evaluation.suite.load(self.path).task
            self._repeats = range(1, 1 + evaluation.run.repeats(task))
            agent = evaluation.run.agent
            self._planted = {
                r: agent.planted_faults(task, r) if agent else () for r in self._repeats
            }
            _refuse_clashes(task, len(self._repeats))
        except MkaError as error:
            raise self.CollectError(printable(str(error))) from None
        self.add_marker(pytest.mark.domain(name=task.domain))
        self.extra_keyword_matches.update({task.domain, task.id})
        items = [self._labelled(item) for item in super().collect()] if self._repeats else []
        # They last as long as pytest does, and every later pass over them would cost 0.2 s.
        gc.freeze()
        return items

    def _getobj(self) -> ModuleType:
        """The module that a user would otherwise write for each task."""
        module = ModuleType(task_module.__name__)
        for name in ("mka_attempt", "test_criterion"):
            setattr(module, name, getattr(task_module, name))
        vars(module).update(__file__=str(self.path), pytest_generate_tests=self._parametrize)
        return module

    def funcnamefilter(self, name: str) -> bool:
        """Whatever `python_functions` says."""
        return name == task_module.test_criterion.__name__

    def _parametrize(self, metafunc: pytest.Metafunc) -> None:
        # pytest is slow to sort items by a module's parameter, so one repeat goes without.
        if len(self._repeats) > 1:
            ids = repeat_ids(self._repeats)
            metafunc.parametrize("mka_attempt", self._repeats, ids=ids, indirect=True)
        metafunc.parametrize("criterion", list(map(_param, self.task.criteria)))

    def _labelled(self, item: Any) -> Any:
        # pytest offers no way to choose the class of the items that it parametrizes.
        item.__class__ = task_module.CriterionItem
        params = item.callspec.params
        criterion, repeat = params["criterion"], params.get("mka_attempt", 1)
        item.stash[ITEM_REF] = ItemRef(self.task.id, repeat, criterion.id)
        item.extra_keyword_matches.update(criterion.tags)
        item.user_properties += [("weight", criterion.weight), ("split", criterion.split or "")]
        if criterion.id in self._planted[repeat]:
            item.add_marker(pytest.mark.mka_planted)
        return item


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
