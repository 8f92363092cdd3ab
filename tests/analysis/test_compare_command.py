import re
from pathlib import Path

import pytest

from analysis.made_up import in_families, repeated, run, saved, scoring, verdict
from pytest_mka.analysis import ablation, check_baseline, compare

HERE = Path()
SCORES = [30, 45, 50, 52, 58, 60, 66, 70, 75, 84]
NOISE = [3, -3, 1, -1, 6, -6, 2, -2, 4, -4]


def shifted(by):
    return [score + noise + by for score, noise in zip(SCORES, NOISE, strict=True)]


def test_a_leaderboard_with_every_pair_tested(mka):
    runs = scoring("low", shifted(-20)), scoring("mid", SCORES), scoring("top", shifted(1))
    paths = [saved(each, HERE) for each in runs]

    found = mka.json("compare", *paths)

    assert [standing["run"] for standing in found["leaderboard"]] == ["top", "mid", "low"]
    assert [(p["a"], p["b"], p["metric"], round(p["difference"], 9)) for p in found["pairs"]] == [
        ("low", "mid", "overall", -0.2),
        ("low", "top", "overall", -0.21),
        ("mid", "top", "overall", -0.01),
    ]
    first = found["pairs"][0]
    assert (first["p_value"], first["p_holm"]) == (2 / 1024, 6 / 1024)
    assert first["interval"][0] < -0.2 < first["interval"][1] < 0
    assert (found["flips"], found["notes"]) == (None, [])
    assert "Cannot be told apart on overall WSR: mid and top." in mka("compare", *paths)


def test_flips_come_heaviest_first_and_go_by_the_majority_of_repeats():
    a = run(
        "a",
        repeated("t", "light", "yyy"),
        repeated("t", "wobble", "yyy", 5),
        repeated("t", "penalty", "yyn", -4, reason="It invents a figure."),
    )
    b = run(
        "b",
        repeated("t", "light", "nyn"),
        repeated("t", "wobble", "yyn", 5),
        repeated("t", "penalty", "nnn", -4),
    )

    flips = compare([a, b]).flips

    assert [(f.criterion, f.favours) for f in flips] == [("penalty", "b"), ("light", "a")]
    assert flips[0].reason_for_miss == "It invents a figure."


def test_only_what_both_runs_were_asked_is_compared_and_the_rest_is_said():
    a = run(
        "a",
        verdict("t", "same", True, 3, split="climb"),
        verdict("t", "reweighted", False, 1),
        verdict("t", "edited", True, digest="new"),
        verdict("t", "added", True),
        verdict("only-a", "c", True),
        verdict("errored", "c", True),
        settings={"grader": {"model": "x"}, "agent": {"limits": {"turns": 250}}},
    )
    b = run(
        "b",
        verdict("t", "same", True, 3),
        verdict("t", "reweighted", False, 5),
        verdict("t", "edited", False, digest="old"),
        verdict("errored", "c", None),
        settings={"grader": {"model": "y"}, "agent": {"limits": {"turns": 50}}},
    )

    found = compare([a, b])

    assert [(p.metric, p.wsr_a, p.wsr_b, p.tasks) for p in found.pairs] == [
        ("climb", 1, 1, 1),
        ("overall", 0.75, 0.75, 1),
    ]
    assert found.flips == []
    for said in (
        "b is incomplete",
        "tasks differ (1 shared, 2 scored only in a)",
        "left out: 2 criteria",
        "weight or split of 2 criteria",
        "grader differs",
        "limits differ",
        "No difference could have been significant",
    ):
        assert said in " ".join(found.notes)


def test_runs_of_one_name_go_by_their_files(mka):
    old, new = (saved(scoring("carbon", SCORES), HERE, name) for name in ("old", "new"))

    [pair] = mka.json("compare", new, old)["pairs"]

    assert (pair["a"], pair["b"], pair["p_value"]) == ("new.json", "old.json", 1)
    assert "Name each run once" in mka.refusal("compare", old, old)


def test_runs_with_nothing_in_common_are_refused(mka):
    paths = [saved(run(name, verdict(name, "c", True)), HERE) for name in "ab"]

    assert "Run them on the same suite" in mka.refusal("compare", *paths)


def agent(name, tools, patterns, turns, output, model="carbon"):
    attempts = [
        {"task": task, "repeat": repeat, "turns": turns, "tokens": {"output": output}}
        for task in patterns
        for repeat in range(1, 4)
    ]
    return run(
        name,
        *(repeated(task, "c", pattern) for task, pattern in patterns.items()),
        attempts=attempts,
        settings={"agent": {"model": model, "tools": tools, "instructions": name}},
    )


SIGHTED = {"map": "yyy", "noisy": "yyy", "text": "yyy", "lucky": "nnn", "twice": "yy"}
BLIND = {"map": "nnn", "noisy": "nyn", "text": "yyy", "lucky": "yyn", "twice": "nn"}


def test_a_loss_is_put_down_to_vision_only_when_three_repeats_agree(mka):
    sighted = agent("seeing", ["shell", "view_image"], SIGHTED, turns=50, output=1000)
    blind = agent("blind", ["shell"], BLIND, turns=64, output=1400)

    found = ablation(sighted, blind)
    out = mka("compare", saved(blind, HERE), saved(sighted, HERE))

    causes = {"map": True, "noisy": False, "twice": False}
    assert {row.task: row.due_to_vision for row in found.lost_criteria} == causes
    assert {row.task: row.due_to_vision for row in found.lost_tasks} == causes
    assert (found.gained_criteria, found.gained_in_every_repeat) == (1, 0)
    assert re.search(r"overall WSR +80.0% +40.0% +-40.0", out)
    assert re.search(r"turns +50.0 +64.0 +\+28%\ntokens out +1.0k +1.4k +\+40%", out)
    assert re.search(r"1 +3/3 +0/3 +vision +map \[c\]", out)


def test_another_model_without_vision_is_no_twin():
    sighted = agent("a", ["shell", "view_image"], SIGHTED, 1, 1)
    other = agent("a-no-vision", ["shell"], BLIND, 1, 1, model="fable")

    assert compare([sighted, other]).ablations == []


def test_twins_with_verdicts_alone_are_known_by_name():
    [found] = compare([scoring("a", [60]), scoring("a-no-vision", [50])]).ablations

    assert (found.changes[0].difference, found.turns_change) == (pytest.approx(-0.1), None)


@pytest.mark.parametrize(("by", "holds"), [(-10, False), (-1, True), (0, True), (10, True)])
def test_the_gate_fails_only_on_a_significant_drop(by, holds):
    assert check_baseline(scoring("now", shifted(by)), scoring("then", SCORES)).holds is holds


def test_the_smallest_detectable_drop_is_where_the_gate_turns():
    def gate(by):
        return check_baseline(scoring("now", shifted(by)), scoring("then", SCORES))

    drop = float(re.search(r"could have detected is ([\d.]+) points", gate(0).explanation)[1])

    assert 2 < drop < 3
    assert gate(-2).holds
    assert not gate(-3).holds


@pytest.mark.parametrize(
    "now", [scoring("now", [0] * 4), scoring("now", [0] * 10, tasks=in_families(*"xy" * 5))]
)
def test_a_suite_too_small_for_the_gate_says_so(now):
    assert "cannot detect any drop" in check_baseline(now, scoring("then", SCORES)).explanation


@pytest.mark.parametrize(
    ("now", "why"),
    [
        (run("now", verdict("t0", "c0", True), verdict("t1", "c0", None)), "is missing for 1"),
        (run("now", verdict("other", "c0", True)), "share no scored task"),
        (run("now"), "no criteria were selected"),
    ],
)
def test_a_gate_that_has_nothing_to_go_on_fails(now, why):
    result = check_baseline(now, scoring("then", SCORES))

    assert not result.holds
    assert why in result.explanation


def test_a_selection_is_held_against_the_same_criteria_of_the_baseline():
    hardest = run("now", [verdict(f"t{task}", "c99", False) for task in range(10)])

    result = check_baseline(hardest, scoring("then", SCORES))

    assert result.holds
    assert "left out: 990 criteria" in result.explanation
