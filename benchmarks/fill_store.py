"""A pytest plugin that stores verdicts for every collected criterion, a quarter of them unmet."""

import pytest

from pytest_mka.grading.judging import Judging
from pytest_mka.plugin.state import STATE
from pytest_mka.store.verdicts import VerdictFile, Vote

_REASON = "The table on page 2 gives this clearance, and the conclusion adopts it."


@pytest.hookimpl(trylast=True)
def pytest_collection_finish(session: pytest.Session) -> None:
    state = session.config.stash[STATE]
    state.run.folder.create()
    for unit in state.units.values():
        attempt = state.run.attempt(unit.task, unit.repeat)
        keys = Judging(state.run.judges, unit.checks, attempt).keys
        votes = {
            key: Vote(criterion=name, met=number % 4 > 0, reason=_REASON, judge="grader")
            for number, (name, [key]) in enumerate(keys.items())
        }
        VerdictFile(attempt.folder).add(votes)
    state.run.ledger.discard()
