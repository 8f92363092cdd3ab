"""Register the plugin's parts, once, in a session that has tasks or options for them."""

import pytest

from pytest_mka.plugin.configuration import read_settings
from pytest_mka.plugin.distribution import Controller, Worker
from pytest_mka.plugin.reporter import Reporter
from pytest_mka.plugin.state import STATE, State


def wire_up(config: pytest.Config) -> None:
    if STATE in config.stash:
        return
    state = config.stash[STATE] = State(config, read_settings(config))
    config.add_cleanup(state.close)
    register = config.pluginmanager.register
    register(state, "mka-state")
    if hasattr(config, "workerinput"):
        register(Worker(state), "mka-worker")
        return
    reporter = Reporter(state)
    register(reporter, "mka-reporter")
    if config.pluginmanager.has_plugin("xdist"):
        register(Controller(state, reporter), "mka-controller")
