"""`mka audit`."""

import numpy as np
import pytest

from analysis import simulation
from analysis.made_up import in_families, repeated, run, saved, scoring, verdict
from pytest_mka.analysis import audit

# For each criterion, whether the strong, the middle and the weak run meet it.
PATTERNS = {
    "easy": {"a": "yyy", "b": "yyy"},
    "broken": {"a": "nnn", "b": "nnn"},
    "mixed": {"wrong-key": "nnn", "odd": "nny", "hard": "ynn", "harder": "ynn", "fair": "yyn"},
    "more": {"fair": "yyn"},
}


def panel():
    return [
        run(
            name,
            [
                verdict(task, criterion, pattern[at] == "y", reason=f"{name} says 5")
                for task, rubric in PATTERNS.items()
                for criterion, pattern in rubric.items()
            ],
        )
        for at, name in enumerate(["strong", "middle", "weak"])
    ]


def names(rows):
    return [f"{row['task']}:{row['criterion']}" for row in rows]


def test_what_every_run_meets_what_none_does_and_what_only_weak_ones_do(mka, pytester):
    files = [saved(results, pytester.path) for results in reversed(panel())]
    found = mka.json("audit", *files)
    assert [row["run"] for row in found["runs"]] == ["strong", "middle", "weak"]
    assert found["room"] == pytest.approx(1 - (1 + 0 + 0.6 + 1) / 4)
    assert (found["saturated"], found["too_few_runs"]) == (False, False)
    assert names(found["always_met"]) == ["easy:a", "easy:b"]
    assert names(found["never_met"]) == ["broken:a", "broken:b", "mixed:wrong-key"]
    assert found["never_met"][0]["reason_for_miss"] == "strong says 5"
    assert (found["always_met_tasks"], found["never_met_tasks"]) == (["easy"], ["broken"])
    assert (names(found["inverted"]), found["separating"]) == (["mixed:odd"], 4)
    printed = mka("audit", *files)
    for line in ("35.0 points of room are left above strong.", "100%    0%        mixed [odd]"):
        assert line in printed
    assert "Whether vision matters is unknown" in printed and found["tasks_needed"] is None


def test_only_what_every_run_was_scored_on_counts():
    shared = [verdict("t", "avoided", False, -1), verdict("t", "made", True, -1)]
    a = run(
        "a",
        [*shared, verdict("t", "edited", False, digest="1"), verdict("t", "good", True)],
        verdict("errs", "c", False),
        repeated("varies", "c", "yn"),
    )
    b = run(
        "b",
        [*shared, verdict("t", "edited", False, digest="2"), verdict("t", "good", True)],
        verdict("errs", "c", None),
        verdict("varies", "c", True),
    )
    found = audit([a, b]).model_dump()
    assert names(found["always_met"]) == ["t:avoided", "t:good"]
    assert names(found["never_met"]) == ["t:made"]
    assert "Left out: 2 criteria edited, or not scored in every run." in found["notes"]


def test_one_saturated_run_is_too_few(mka, pytester):
    file = saved(scoring("a", [100] * 6), pytester.path)
    found = mka.json("audit", file)
    assert found["saturated"] and found["too_few_runs"]
    assert found["inverted"] is found["tasks_needed"] is None
    printed = mka("audit", file)
    assert "Saturated: 0.0 points" in printed and "Too few runs" in printed


def test_runs_that_are_level_invert_nothing():
    a = run("a", verdict("t", "c", True), verdict("t", "d", False))
    b = run("b", verdict("t", "c", False), verdict("t", "d", True))
    assert audit([a, b]).inverted is None


def test_runs_of_different_suites_are_refused(mka, pytester):
    files = [saved(run(name, verdict(name, "c", True)), pytester.path) for name in "ab"]
    assert "Run them on the same suite" in mka.refusal("audit", *files)


@pytest.mark.parametrize(
    ("blind", "matters", "says"),
    [
        ([60, 50, 65, 40, 55, 60], True, "Vision matters: without it, a moves by -25.0 points"),
        ([81, 79, 80, 80, 80, 80], False, "No sign that vision matters"),
        ([20, 80, 80, 80, 80, 80], None, "Too few tasks to tell whether vision matters"),
    ],
)
def test_whether_vision_matters(mka, pytester, blind, matters, says):
    runs = [scoring("a", [80] * 6), scoring("a-no-vision", blind)]
    assert [effect.matters for effect in audit(runs).vision] == [matters]
    assert says in mka("audit", *(saved(results, pytester.path) for results in runs))


@pytest.mark.parametrize("level", [30, 58, 70, 80, 95])
def test_a_loss_of_exactly_two_points_without_vision_matters(level):
    runs = [scoring("a", [level] * 6), scoring("a-no-vision", [level - 2] * 6)]
    assert [effect.matters for effect in audit(runs).vision] == [True]


def test_tasks_needed_follow_the_textbook_and_count_families_once():
    a, b = [60, 40] * 20, [40, 60] * 20
    needed = audit([scoring("a", a), scoring("b", b)]).tasks_needed
    for row, gap in zip(needed, (2, 5, 10), strict=True):
        assert row.gap == gap / 100 and 0.8 <= row.simulated_power < 0.85
        assert row.tasks == pytest.approx((2.8 * 20.25 / gap) ** 2, rel=0.2)
    four = in_families(*"wxyz" * 10)
    assert audit([scoring("a", a, tasks=four), scoring("b", b, tasks=four)]).tasks_needed is None


def test_the_repeats_of_one_run_give_a_lower_bound():
    found = audit([run("a", *(repeated(f"t{n}", "c", p) for n, p in enumerate(["yn", "yy"] * 4)))])
    assert found.tasks_needed and "one run's repeats" in found.notes[-1]


def test_new_suites_of_that_size_detect_the_gap_four_times_in_five():
    found = simulation.audited_power(simulation.POPULATIONS["55%"], 0.1, pilots=4, trials=150)
    assert 0.72 < np.mean([power for _, power in found]) < 0.9
