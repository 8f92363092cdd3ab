"""Deal out whole attempts to xdist's workers."""

from collections.abc import Callable, Hashable, Sequence
from itertools import takewhile

import pytest
from xdist.remote import Producer
from xdist.scheduler import LoadScheduling
from xdist.workermanage import WorkerController

from pytest_mka.plugin.state import ItemRef


class AttemptScheduling(LoadScheduling):
    """Gives a worker all the items of one attempt, and the next only when it is nearly through.
    Other tests are grouped as `--dist` asks."""

    def __init__(
        self, config: pytest.Config, log: Producer, ref_of: Callable[[str], ItemRef | None]
    ) -> None:
        super().__init__(config, log)
        self._ref_of = ref_of
        self._groups: dict[str, str | None] = {}
        self._units: list[Hashable] = []

    def add_node_collection(
        self,
        node: WorkerController,
        collection: Sequence[str],
        group_names: Sequence[str | None] | None = None,
    ) -> None:
        self._groups = dict(zip(collection, group_names or (), strict=False))
        super().add_node_collection(node, collection, group_names)

    def schedule(self) -> None:
        if self.collection is None:
            if not self._check_nodes_have_same_collection():
                return
            self.collection = next(iter(self.node2collection.values()))
            self._units = [self._unit(nodeid) for nodeid in self.collection]
            self._enqueue(range(len(self.collection)))
        # One each first, so that no worker holds two while another has none.
        for node in self.nodes:
            self._top_up(node, 1)
        for node in self.nodes:
            self.check_schedule(node)

    def check_schedule(self, node: WorkerController, duration: float = 0) -> None:
        # A worker starts an item only when it knows the next, or that there is none.
        self._top_up(node, 2)
        if self.collection is not None and not self.pending and not node.shutting_down:
            node.shutdown()

    def remove_node(self, node: WorkerController) -> str | None:
        """A dead worker's attempt goes to another, which resumes it. No criterion is to blame."""
        left = self.node2pending.pop(node)
        crashed = self.collection[left[0]] if self.collection and left else None
        blamed = crashed if crashed and not self._is_criterion(crashed) else None
        self._enqueue([*left[bool(blamed) :], *self.pending])
        for other in self.nodes:
            self.check_schedule(other)
        return blamed

    def _is_criterion(self, nodeid: str) -> bool:
        ref = self._ref_of(nodeid)
        return bool(ref and ref.criterion)

    def _unit(self, nodeid: str) -> Hashable:
        if ref := self._ref_of(nodeid):
            return ref.unit
        scopes = {
            "loadfile": nodeid.partition("::")[0],
            "loadscope": nodeid.partition("[")[0].rpartition("::")[0],
            "loadgroup": self._groups.get(nodeid),
        }
        return scopes.get(self.config.getoption("dist")) or nodeid

    def _enqueue(self, indices: Sequence[int]) -> None:
        together: dict[Hashable, list[int]] = {}
        for index in indices:
            together.setdefault(self._units[index], []).append(index)
        self.pending[:] = [index for unit in together.values() for index in unit]

    def _top_up(self, node: WorkerController, wanted: int) -> None:
        if node.shutting_down or node not in self.node2collection:
            return
        while self.pending and len(self.node2pending[node]) < wanted:
            self._send_tests(node, self._size_of_next_unit())

    def _size_of_next_unit(self) -> int:
        unit = self._units[self.pending[0]]
        return len(list(takewhile(lambda index: self._units[index] == unit, self.pending)))
