"""A key that changes makes users pay again for what they have."""

import json
from dataclasses import replace

import pytest

from pytest_mka.models import catalog, defaults
from pytest_mka.store import keys
from pytest_mka.tasks.task import Criterion


def stored(store, run):
    [attempt] = (store / run).glob("attempts/finance-beam-*/r1/*/")
    fields = json.loads((attempt / "settings.json").read_text())["shaped_by"]
    return attempt, fields, json.loads((attempt / "verdicts.json").read_text())["ballots"]


def test_each_key_has_the_first_releases_value(first_store):
    attempt, fields, votes = stored(first_store, "fable")
    finished = json.loads((attempt / "attempt.json").read_text())
    grader = json.loads((first_store / "fable/results.json").read_text())["settings"]["grader"]
    submission = keys.submission_digest(finished["answer_sha256"], finished["files"])
    criterion = Criterion("again", "Names the grade.", 1, target=(".txt",))

    assert keys.task_key("finance/beam") == "finance-beam-2253ed32"
    parts = fields["prompt"], fields["inputs"], fields["agent"], {}
    assert keys.attempt_key(keys.key_fields(*parts)) == "93fa835d5e5b18f0"
    assert keys.grading_folder_name(grader) == "gpt-6-luna-11750a8c"
    judge = keys.grader_key(grader)
    key = keys.verdict_key(submission, "Size the beam.", criterion.digest, judge, 2, 1)
    assert (key, votes[key]["criterion"]) == ("5fdd62f13cfae1c4da4a27f9-2-1", "again")


@pytest.mark.parametrize(("model", "votes"), [("carbon", 3), ("fable", 1), ("astra", 1)])
def test_a_new_run_has_the_first_releases_keys(first_suite, first_store, model, votes, monkeypatch):
    """Once a prompt is reworded, new work gets new keys, and test_upgrade.py holds instead."""
    then = defaults.RELEASED[0].limits
    for alias, spec in catalog.ALIASES.items():
        limits = dict(zip(defaults._LIMITS, then[spec.provider.name, spec.id], strict=True))
        monkeypatch.setitem(catalog.ALIASES, alias, replace(spec, **limits))
    first_suite.run("suite/finance", f"--mka-votes={votes}", model=model)

    def names(store):
        attempt, _, votes = stored(store, model)
        graders = [path.name for path in (attempt / "grading").iterdir()]
        return attempt.relative_to(store), graders, {k: v["criterion"] for k, v in votes.items()}

    assert names(first_suite.store) == names(first_store)


def test_todays_defaults_are_listed_for_later_releases_to_know():
    assert defaults.CURRENT in defaults.RELEASED
