"""The fixtures and the one test of every task's module."""

from typing import NoReturn

import pytest

from pytest_mka.common.text import one_line, printable
from pytest_mka.plugin.state import ITEM_REF, OUTCOME, State, UnitId
from pytest_mka.records.results import Outcome
from pytest_mka.tasks.task import Criterion

FIXTURES = pytest.StashKey[dict[str, object]]()


class Current:
    """Stands in for `request`, which takes pytest a tenth of a large rerun to build."""

    item: pytest.Function

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if isinstance(item, pytest.Function):
            self.item = item


def fixtures(state: State, current: Current) -> dict[str, object]:
    @pytest.fixture(scope="module")
    def mka_attempt() -> UnitId:
        """Run the agent on this task, once for each repeat, unless the store has the attempt."""
        unit = current.item.stash[ITEM_REF].unit
        state.attempt(unit)
        return unit

    @pytest.fixture
    def criterion(mka_attempt: UnitId) -> tuple[Criterion, Outcome]:
        """A criterion and its verdict. The first has all the selected ones judged together."""
        item = current.item
        asked = item.callspec.params["criterion"]
        assert isinstance(asked, Criterion)
        outcome = item.stash[OUTCOME] = state.outcomes(mka_attempt)[asked.id]
        item.user_properties.append(("reason", printable(outcome.reason or "")))
        if outcome.status != "judged":
            end_unjudged(item.session, outcome)
        return asked, outcome

    return {"mka_attempt": mka_attempt, "criterion": criterion}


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
