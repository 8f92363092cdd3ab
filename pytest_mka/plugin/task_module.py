"""The fixtures and the one test of every task's module."""

from typing import NoReturn

import pytest

from pytest_mka.plugin.state import OUTCOME, STATE, UnitId
from pytest_mka.results import Outcome
from pytest_mka.tasks.task import Criterion
from pytest_mka.text import one_line, printable

__all__ = ["criterion", "mka_attempt", "test_criterion"]


@pytest.fixture(scope="module")
def mka_attempt(request: pytest.FixtureRequest) -> UnitId:
    """Run the agent on this task, once for each repeat, unless the store has the attempt."""
    unit = (str(request.path), getattr(request, "param", 1))
    request.config.stash[STATE].attempt(unit)
    return unit


@pytest.fixture
def criterion(request: pytest.FixtureRequest, mka_attempt: UnitId) -> tuple[Criterion, Outcome]:
    """A criterion and its verdict. The first has all the selected ones judged together."""
    outcome = request.config.stash[STATE].outcomes(mka_attempt)[request.param.id]
    item = request.node
    item.stash[OUTCOME] = outcome
    item.user_properties.append(("reason", printable(outcome.reason or "")))
    if outcome.status != "judged":
        end_unjudged(request, outcome)
    return request.param, outcome


def test_criterion(criterion: tuple[Criterion, Outcome]) -> None:
    asked, outcome = criterion
    if outcome.met != asked.is_penalty:
        return
    if asked.split == "climb":
        pytest.xfail(one_line(outcome.reason or ""))
    pytest.fail(_unsatisfied(asked, outcome), pytrace=False)


def end_unjudged(request: pytest.FixtureRequest, outcome: Outcome) -> NoReturn:
    """Failing in a fixture is what makes an item an error."""
    reason = outcome.reason or ""
    if outcome.status == "skipped":
        raise pytest.skip.Exception(reason, _use_item_location=True)
    if outcome.status == "unfinished":
        request.session.shouldstop = one_line(reason)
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
