"""Deal out whole attempts to xdist's workers."""

from collections.abc import Callable, Hashable, Sequence
from itertools import groupby

from xdist.remote import Producer
from xdist.scheduler import LoadScheduling
from xdist.workermanage import WorkerController

from pytest_mka.plugin.state import State
from pytest_mka.records.results import AttemptId


class AttemptScheduling(LoadScheduling):
    """Gives a worker whole attempts, and the next only when it is nearly out of work. Other tests
    are grouped as `--dist` asks."""

    def __init__(
        self, state: State, log: Producer, start: Callable[[WorkerController, AttemptId], object]
    ) -> None:
        super().__init__(state.config, log)
        self._state = state
        self._start = start
        self._groups: dict[str, str | None] = {}
        self._units: list[Hashable] = []
        # Attempts are reported in order, so those that wait behind a slow one need others to start.
        size = state.evaluation.config.run.concurrency
        self._held = size if state.may_stop_early else 2 * size - 1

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
        # In turns, so that no worker holds two while another has none.
        for held in range(1, self._held + 1):
            for node in self.nodes:
                self._top_up(node, held, 1)
        for node in self.nodes:
            self.check_schedule(node)

    def check_schedule(self, node: WorkerController, duration: float = 0) -> None:
        # A worker starts an item only when it knows the next, or that there is none.
        self._top_up(node, self._held, 2)
        if self.collection is not None and not self.pending and not node.shutting_down:
            node.shutdown()

    def remove_node(self, node: WorkerController) -> str | None:
        """A dead worker's attempt goes to another, which resumes it. No criterion is to blame."""
        left = self.node2pending.pop(node)
        crashed = self.collection[left[0]] if self.collection and left else None
        ref = self._state.refs.get(crashed or "")
        blamed = None if ref and ref.criterion else crashed
        self._enqueue([*left[bool(blamed) :], *self.pending])
        for other in self.nodes:
            self.check_schedule(other)
        return blamed

    def _unit(self, nodeid: str) -> Hashable:
        if ref := self._state.refs.get(nodeid):
            return ref.attempt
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

    def _top_up(self, node: WorkerController, units: int, items: int) -> None:
        if node.shutting_down or node not in self.node2collection:
            return
        held = self.node2pending[node]
        while self.pending and (len(held) < items or not self._holds(held, units)):
            unit, indices = next(groupby(self.pending, self._units.__getitem__))
            size = len(list(indices))
            if self._held > 1 and isinstance(unit, tuple) and self._state.evaluation.progress:
                self._start(node, unit)
            self._send_tests(node, size)

    def _holds(self, indices: Sequence[int], units: int) -> bool:
        return units == 1 or len(set(map(self._units.__getitem__, indices))) >= units
