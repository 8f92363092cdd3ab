"""The fixtures and the one test of every task's module."""

from typing import NoReturn

import pytest

from pytest_mka.plugin.state import OUTCOME, PICK, STATE, State
from pytest_mka.results import Outcome
from pytest_mka.tasks.task import Criterion
from pytest_mka.text import one_line, printable

__all__ = ["criterion", "mka_attempt", "test_criterion"]


class CurrentItem:
    """Tells `criterion` which item it serves. pytest would, through `request`, but building that
    takes a tenth of a large rerun."""

    def __init__(self, state: State) -> None:
        self._state = state

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self._state.current_item = item


@pytest.fixture(scope="module")
def mka_attempt(request: pytest.FixtureRequest) -> State:
    """Run the agent on this task, once for each repeat, unless the store has the attempt."""
    state = request.config.stash[STATE]
    state.attempt((str(request.path), getattr(request, "param", 1)))
    return state


@pytest.fixture
def criterion(mka_attempt: State) -> tuple[Criterion, Outcome]:
    """A criterion and its verdict. The first has all the selected ones judged together."""
    item = mka_attempt.current_item
    assert isinstance(item, pytest.Function)
    asked = item.callspec.params["criterion"]
    assert isinstance(asked, Criterion)
    outcome = mka_attempt.outcomes(item.stash[PICK].unit)[asked.id]
    item.stash[OUTCOME] = outcome
    item.user_properties.append(("reason", printable(outcome.reason or "")))
    if outcome.status != "judged":
        end_unjudged(item.session, outcome)
    return asked, outcome


def test_criterion(criterion: tuple[Criterion, Outcome]) -> None:
    asked, outcome = criterion
    if outcome.met != asked.is_penalty:
        return
    if asked.split == "climb":
        pytest.xfail(one_line(outcome.reason or ""))
    pytest.fail(_unsatisfied(asked, outcome), pytrace=False)


def end_unjudged(session: pytest.Session, outcome: Outcome) -> NoReturn:
    """Failing in a fixture is what makes an item an error."""
    reason = outcome.reason or ""
    if outcome.status == "skipped":
        raise pytest.skip.Exception(reason, _use_item_location=True)
    if outcome.status == "unfinished":
        session.shouldstop = one_line(reason)
    pytest.fail(f"not judged: {printable(reason)}", pytrace=False)


def _unsatisfied(asked: Criterion, outcome: Outcome) -> str:
    lines = {
        "penalty applies" if asked.is_penalty else "not met": asked.text,
        "weight": f"{asked.weight:g}" + (f", {asked.split}" if asked.split else ""),
        "reference": asked.reference,
        "reason": outcome.reason,
        "flags": "; ".join(outcome.flags),
    }
    return "\n".join(f"{label}: {one_line(text)}" for label, text in lines.items() if text)
