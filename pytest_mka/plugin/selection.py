"""In a process that collects: note what was selected."""

import pytest

from pytest_mka.plugin.state import ITEM_REF, SUBMISSION, ItemRef, State
from pytest_mka.records.results import Shard


class Selector:
    def __init__(self, state: State) -> None:
        self._state = state

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if (callspec := getattr(item, "callspec", None)) and SUBMISSION in callspec.params:
            file, repeat = callspec.params[SUBMISSION]
            item.stash[ITEM_REF] = ItemRef(file, repeat, criterion=None)
            item.add_marker(pytest.mark.domain(name=self._state.tasks[file].task.domain))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        """Shards take turns at the selected tasks, in the order of their ids."""
        state = self._state
        if state.settings.shard is None:
            return
        number, of = state.settings.shard
        task_of = {
            i: state.tasks[i.stash[ITEM_REF].file].task.id for i in items if ITEM_REF in i.stash
        }
        suite = sorted(set(task_of.values()))
        state.shard = Shard(number=number, of=of, suite=tuple(suite))
        ours = {*suite[number - 1 :: of], None}
        config.hook.pytest_deselected(items=[i for i in items if task_of.get(i) not in ours])
        items[:] = [item for item in items if task_of.get(item) in ours]

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        items = [item for item in session.items if ITEM_REF in item.stash]
        self._state.select(
            {item.nodeid: item.stash[ITEM_REF] for item in items},
            skipped={item.stash[ITEM_REF] for item in items if item.get_closest_marker("skip")},
        )
