"""A key that changes makes users pay again for what they have."""

import json

import pytest


def names(store, run):
    [attempt] = (store / run).glob("attempts/finance-beam-*/r1/*/")
    votes = json.loads((attempt / "verdicts.json").read_text())["ballots"]
    return {
        "attempt": attempt.relative_to(store),
        "graders": [path.name for path in (attempt / "grading").iterdir()],
        "votes": {key: vote["criterion"] for key, vote in votes.items()},
    }


@pytest.mark.parametrize(("model", "votes"), [("carbon", 3), ("fable", 1), ("astra", 1)])
def test_a_new_run_has_the_first_releases_keys(first_suite, first_store, model, votes):
    first_suite.run("suite/finance", f"--mka-votes={votes}", model=model)
    assert names(first_suite.store, model) == names(first_store, model)
