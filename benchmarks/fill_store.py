"""A pytest plugin that stores verdicts for every collected criterion, a quarter of them unmet."""

import pytest

from pytest_mka.grading.judging import Judging
from pytest_mka.plugin.state import STATE
from pytest_mka.store.verdicts import Grading, Vote

_REASON = "The table on page 2 gives this clearance, and the conclusion adopts it."


@pytest.hookimpl(trylast=True)
def pytest_collection_finish(session: pytest.Session) -> None:
    evaluation = session.config.stash[STATE].evaluation
    run = evaluation.run
    run.folder.create()
    grading = Grading(grader=run.judges.grader.identity)
    for request in evaluation.requests.values():
        attempt = run.attempt(request.task, request.repeat)
        stored = Judging(run.judges, request.checks, attempt).stored
        votes = {
            stored.vote_key(criterion, grading, 1): Vote(
                criterion=criterion.id,
                met=number % 4 > 0,
                reason=_REASON,
                judge="grader",
                grader_version=grading.version,
            )
            for number, criterion in enumerate(request.criteria)
            if not criterion.check
        }
        stored.file.add(votes, gradings=[grading])
    run.ledger.discard()
