"""Register the plugin's parts, once, in a session that has tasks or options for them."""

import time
import uuid

import pytest

from pytest_mka.memory import release_to_collector
from pytest_mka.plugin.configuration import read_settings
from pytest_mka.plugin.distribution import INVOCATION, Controller, Worker
from pytest_mka.plugin.item_reports import ItemReports
from pytest_mka.plugin.outcomes import OutcomeCollector
from pytest_mka.plugin.reporter import Reporter
from pytest_mka.plugin.selection import Selector
from pytest_mka.plugin.state import STATE, State
from pytest_mka.plugin.task_module import FIXTURES, Current, fixtures


def wire_up(config: pytest.Config) -> State:
    if STATE in config.stash:
        return config.stash[STATE]
    release_to_collector()
    from_controller = getattr(config, "workerinput", None)
    invocation = (from_controller or {}).get(INVOCATION) or _new_invocation()
    state = config.stash[STATE] = State(config, read_settings(config, invocation), invocation)
    config.add_cleanup(state.close)
    current = Current()
    config.stash[FIXTURES] = fixtures(state, current)
    register = config.pluginmanager.register
    register(Selector(state), "mka-selector")
    register(current, "mka-current-item")
    register(ItemReports(config, is_sent_on=bool(from_controller)), "mka-item-reports")
    if from_controller:
        register(Worker(state, from_controller), "mka-worker")
        return state
    collector = OutcomeCollector(state)
    reporter = Reporter(state, collector)
    register(collector, "mka-collector")
    register(reporter, "mka-reporter")
    if config.pluginmanager.has_plugin("xdist"):
        register(Controller(state, reporter), "mka-controller")
    return state


def _new_invocation() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:6]}"
