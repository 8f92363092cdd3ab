"""The fixtures and the one test of every task's module."""

from typing import NoReturn

import pytest

from pytest_mka.common.text import one_line, printable
from pytest_mka.evaluation.run import Evaluated
from pytest_mka.plugin.state import STATE
from pytest_mka.records.results import Outcome
from pytest_mka.report.verdicts_text import unsatisfied
from pytest_mka.tasks.task import Criterion

OUTCOME = pytest.StashKey[Outcome]()


@pytest.fixture(scope="module")
def mka_attempt(request: pytest.FixtureRequest) -> Evaluated:
    """Run the agent on this task and judge its work, once for each repeat, unless it is stored."""
    attempt = request.node.task.id, getattr(request, "param", 1)
    return request.config.stash[STATE].evaluation.pool.result(attempt)


@pytest.fixture
def criterion(request: pytest.FixtureRequest, mka_attempt: Evaluated) -> tuple[Criterion, Outcome]:
    """A criterion and its verdict."""
    item, asked = request.node, request.param
    outcome = item.stash[OUTCOME] = mka_attempt.outcomes[asked.id]
    item.user_properties.append(("reason", printable(outcome.reason or "")))
    if outcome.status != "judged":
        end_unjudged(request.session, outcome)
    return asked, outcome


def test_criterion(criterion: tuple[Criterion, Outcome]) -> None:
    asked, outcome = criterion
    if outcome.met != asked.is_penalty:
        return
    if asked.split == "climb":
        pytest.xfail(one_line(outcome.reason or ""))
    pytest.fail(unsatisfied(asked, outcome), pytrace=False)


def end_unjudged(session: pytest.Session, outcome: Outcome) -> NoReturn:
    """Failing in a fixture is what makes an item an error."""
    reason = outcome.reason or ""
    if outcome.status == "skipped":
        pytest.skip(reason)
    if outcome.status == "unfinished":
        session.shouldstop = one_line(reason)
    pytest.fail(f"not judged: {printable(reason)}", pytrace=False)
