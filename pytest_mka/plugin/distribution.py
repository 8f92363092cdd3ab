"""Under xdist, a worker tells the controller what was selected, and each proves itself ready."""

import os
from collections.abc import Generator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from pytest_mka.common.errors import MkaError
from pytest_mka.evaluation.plan import Plan
from pytest_mka.plugin.reporter import Reporter, refuse
from pytest_mka.plugin.state import ItemRef, State
from pytest_mka.records.results import Shard

if TYPE_CHECKING:
    from xdist.remote import Producer
    from xdist.scheduler import Scheduling
    from xdist.workermanage import WorkerController

INVOCATION = "mka_invocation"
_CHANNEL = "mka_channel"


class Worker:
    def __init__(self, state: State, from_controller: Mapping[str, Any]) -> None:
        self._state = state
        self._channel = from_controller.get(_CHANNEL)

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_finish(self) -> Generator[None]:
        """The controller asks once xdist has told it that we are through."""
        yield
        if channel := self._channel:
            channel.setcallback(lambda question: channel.send(getattr(self, question)()))

    def selection(self) -> dict[str, Any]:
        """Paths are relative, since another machine may mount the project elsewhere."""
        state = self._state
        files = {file: os.path.relpath(file, state.config.rootpath) for file in state.tasks}
        return {
            "files": list(files.values()),
            "refs": {nodeid: (files[ref.file], *ref[1:]) for nodeid, ref in state.refs.items()},
            "shard": state.shard and state.shard.model_dump(),
        }

    def store_problems(self) -> list[str]:
        if self._state.run.ledger.path.exists():
            return []
        return [
            f"its store, {self._state.settings.store}, is not the controller's. Put the store on "
            "a shared disk with --mka-store=PATH, or split the run with --mka-shard."
        ]

    def machine_problems(self) -> list[str]:
        try:
            findings = Plan.of(self._state.run, list(self._state.units.values())).findings()
            return [str(finding) for finding in findings if finding.level == "missing"]
        except MkaError as error:
            return [str(error)]


class Controller:
    def __init__(self, state: State, reporter: Reporter) -> None:
        self._state = state
        self._reporter = reporter
        self._is_informed = False
        self._works_here = False

    def pytest_configure_node(self, node: "WorkerController") -> None:
        workerinput: Any = node.workerinput
        workerinput[_CHANNEL] = node.gateway.newchannel()
        workerinput[INVOCATION] = self._state.invocation
        self._works_here |= bool(node.gateway.spec.popen)

    def pytest_xdist_node_collection_finished(self, node: "WorkerController") -> None:
        """No worker gets a test until this has returned for all, so a refusal costs nothing."""
        channel: Any = dict(node.workerinput)[_CHANNEL]

        def ask(question: str) -> Any:
            channel.send(question)
            return channel.receive()

        state = self._state
        try:
            if not self._is_informed:
                self._inform(ask("selection"))
            if state.units and state.settings.agent:
                problems = ask("store_problems")
                problems += [] if node.gateway.spec.popen else ask("machine_problems")
                refuse(f"worker {node.gateway.id}: {problem}" for problem in problems)
        except (EOFError, OSError):
            # That worker has died, and xdist replaces it.
            pass

    @pytest.hookimpl(tryfirst=True)
    def pytest_xdist_make_scheduler(
        self, config: pytest.Config, log: "Producer"
    ) -> "Scheduling | None":
        from pytest_mka.plugin.scheduling import AttemptScheduling

        if self._state.settings.agent is None or config.getoption("dist") == "each":
            return None
        return AttemptScheduling(config, log, lambda nodeid: self._state.refs.get(nodeid))

    def _inform(self, selection: Mapping[str, Any]) -> None:
        state, self._is_informed = self._state, True
        here = {file: os.path.normpath(state.config.rootpath / file) for file in selection["files"]}
        try:
            for file in here.values():
                state.load(Path(file))
        except MkaError as error:
            refuse([error])
        refs = selection["refs"].items()
        state.select({nodeid: ItemRef(here[file], *rest) for nodeid, (file, *rest) in refs})
        state.shard = selection["shard"] and Shard(**selection["shard"])
        if state.refs and state.config.getoption("dist") == "each":
            raise pytest.UsageError(
                "--dist each would run every task on every worker. Use plain -n, "
                "and --mka-repeat for independent attempts."
            )
        self._reporter.begin(works_here=self._works_here)
