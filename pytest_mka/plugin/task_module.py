"""The fixtures and the one test of every task's module."""

from typing import NoReturn

import pytest

from pytest_mka.plugin.state import OUTCOME, STATE, UnitId
from pytest_mka.results import Outcome
from pytest_mka.tasks.task import Criterion
from pytest_mka.text import one_line, printable

__all__ = ["mka_attempt", "mka_outcome", "mka_outcomes", "test_criterion"]


@pytest.fixture(scope="module")
def mka_attempt(request: pytest.FixtureRequest) -> UnitId:
    """Run the agent on this task, once for each repeat, unless the store has the attempt."""
    attempt = (str(request.path), request.param)
    request.config.stash[STATE].attempt(attempt)
    return attempt


@pytest.fixture(scope="module")
def mka_outcomes(request: pytest.FixtureRequest, mka_attempt: UnitId) -> dict[str, Outcome]:
    """Judge all of the attempt's selected criteria together."""
    return request.config.stash[STATE].outcomes(mka_attempt)


@pytest.fixture
def mka_outcome(
    request: pytest.FixtureRequest, mka_outcomes: dict[str, Outcome], criterion: Criterion
) -> Outcome:
    """The verdict on one criterion."""
    outcome = request.node.stash[OUTCOME] = mka_outcomes[criterion.id]
    request.node.user_properties.append(("reason", printable(outcome.reason or "")))
    if outcome.status != "judged":
        end_unjudged(request, outcome)
    return outcome


def end_unjudged(request: pytest.FixtureRequest, outcome: Outcome) -> NoReturn:
    """Failing in a fixture is what makes an item an error."""
    reason = outcome.reason or ""
    if outcome.status == "skipped":
        raise pytest.skip.Exception(reason, _use_item_location=True)
    if outcome.status == "unfinished":
        request.session.shouldstop = one_line(reason)
    pytest.fail(f"not judged: {printable(reason)}", pytrace=False)


def test_criterion(mka_outcome: Outcome, criterion: Criterion) -> None:
    if mka_outcome.met != criterion.is_penalty:
        return
    if criterion.split == "climb":
        pytest.xfail(one_line(mka_outcome.reason or ""))
    pytest.fail(_unsatisfied(criterion, mka_outcome), pytrace=False)


def _unsatisfied(criterion: Criterion, outcome: Outcome) -> str:
    lines = {
        "penalty applies" if criterion.is_penalty else "not met": criterion.text,
        "weight": f"{criterion.weight:g}" + (f", {criterion.split}" if criterion.split else ""),
        "reference": criterion.reference,
        "reason": outcome.reason,
        "flags": "; ".join(outcome.flags),
    }
    return "\n".join(f"{label}: {one_line(text)}" for label, text in lines.items() if text)
