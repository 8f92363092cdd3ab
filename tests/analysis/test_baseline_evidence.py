"""A drop that the test cannot see is no pass."""

import pytest
from made_up import run, verdict

from pytest_mka.analysis import check_baseline


def results(name, scores, reworded=0):
    """Tasks of 100 criteria. The first are met, and the last are reworded."""
    return run(
        name,
        [
            verdict(f"t{task}", f"c{n}", n < score, digest="new" if n >= 100 - reworded else "old")
            for task, score in enumerate(scores)
            for n in range(100)
        ],
    )


@pytest.mark.parametrize(
    ("then", "now", "reworded", "needs"),
    [
        ([61] * 10, [11] * 10, 89, "only 11% of this run's weight is in the baseline"),
        (
            [100] * 10,
            [85] * 10,
            15,
            "with the edited criteria, which it cannot compare, it fell by 15",
        ),
        ([60] * 5, [60] * 10, 0, "Make a new baseline"),
        (
            [100] * 3,
            [0] * 3,
            0,
            "it fell from 100.0% to 0.0%. The gate needs more tasks or repeats",
        ),
        ([100] * 4, [100, 100, 100, 99], 0, "it fell from 100.0% to 99.8%"),
        ([100] * 10, [60] * 3 + [100] * 7, 0, "it fell from 100.0% to 88.0%"),
        ([100] * 50, [0] + [100] * 49, 0, "1 task lost 50 points or more"),
        ([100] * 3 + [50] * 47, [0] * 3 + [49, 52] * 23 + [50], 0, "3 tasks lost 50 points"),
    ],
)
def test_it_does_not_pass_and_says_what_it_needs(then, now, reworded, needs):
    gate = check_baseline(results("now", now, reworded), results("then", then))
    assert not gate.holds and needs in gate.explanation


@pytest.mark.parametrize(
    ("then", "now", "reworded"),
    [
        ([70] * 3, [70, 70, 80], 0),
        ([70] * 10, [70] * 10, 10),
        ([70] * 10, [70] * 11, 0),
        ([70] * 10, [65] + [70] * 9, 0),
        ([70, 20] + [50] * 18, [10, 75] + [49, 51] * 9, 0),
    ],
)
def test_what_is_no_worse_or_only_noise_still_passes(then, now, reworded):
    assert check_baseline(results("now", now, reworded), results("then", then)).holds


@pytest.mark.parametrize("level", range(50, 101, 5))
def test_a_figure_on_a_threshold_counts_alike_at_every_level(level):
    def gate(now, then):
        return check_baseline(results("now", now), results("then", then))

    others = [50] * 9
    assert "1 task lost 50 points" in gate([level - 50, *others], [level, *others]).explanation

    # The gain makes up for one of the three losses.
    now, then = [0, 0, 0, level], [60, 60, 60, level - 50]
    assert gate(now + [49, 51] * 8, then + [50] * 16).holds


@pytest.mark.parametrize("tasks", [10, 43])
def test_exactly_the_least_share_of_a_baseline_is_enough(tasks):
    assert check_baseline(results("now", [70] * tasks, 20), results("then", [70] * tasks)).holds


def test_a_drop_of_exactly_ten_points_in_edited_criteria_fails():
    gate = check_baseline(results("now", [90] * 10, 10), results("then", [100] * 10))
    assert not gate.holds and "it fell by 10.0 points" in gate.explanation
