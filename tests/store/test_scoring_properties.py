from fractions import Fraction
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_mka.analysis.gates import Gate
from pytest_mka.analysis.tally import tally
from pytest_mka.analysis.wsr import METRICS, mean_wsr, regression_pass_rate, wsr
from pytest_mka.records.results import Verdict

lines = st.tuples(
    st.sampled_from("tuv"),
    st.integers(1, 2),
    st.integers(-5, 5).filter(bool),
    st.sampled_from(["climb", "regression", None]),
    st.booleans(),
)
runs = st.lists(lines, min_size=1, max_size=25).map(
    lambda rows: [
        Verdict(task=task, repeat=repeat, criterion=str(n), weight=weight, split=split, met=met)
        for n, (task, repeat, weight, split, met) in enumerate(rows)
    ]
)


def by_definition(verdicts, metric):
    tasks = []
    for task in "tuv":
        repeats = []
        for repeat in (1, 2):
            own = [v for v in verdicts if (v.task, v.repeat) == (task, repeat)]
            own = [v for v in own if metric in ("overall", v.split)]
            if possible := sum(v.weight for v in own if v.weight > 0):
                repeats.append(Fraction(max(0, sum(v.weight for v in own if v.met)), possible))
        tasks += [mean(repeats)] if repeats else []
    return pytest.approx(float(mean(tasks))) if tasks else None


@given(runs, st.sampled_from(METRICS))
def test_scores_follow_the_definition_in_any_order(verdicts, metric):
    assert mean_wsr(verdicts, metric) == by_definition(verdicts, metric)
    assert mean_wsr(verdicts[::-1], metric) == mean_wsr(verdicts, metric)


@given(runs)
def test_satisfying_a_criterion_never_lowers_a_score(verdicts):
    better = [verdicts[0].model_copy(update={"met": verdicts[0].weight > 0}), *verdicts[1:]]
    for (_, before), (_, after) in zip(wsr(verdicts), wsr(better), strict=True):
        assert before is after is None or 0 <= before <= after <= 1
    assert (regression_pass_rate(better) or 0) >= (regression_pass_rate(verdicts) or 0)


@given(runs)
def test_a_skip_changes_no_score_and_an_error_removes_its_attempt(verdicts):
    unjudged = {"task": "t", "criterion": "new", "weight": 5, "split": "climb", "met": None}
    skipped, errored = [[*verdicts, Verdict(**unjudged, status=s)] for s in ("skipped", "error")]
    assert wsr(skipped) == wsr(verdicts)
    assert wsr(errored) == wsr([v for v in verdicts if (v.task, v.repeat) != ("t", 1)])
    assert not any(Gate("overall", 0).check(tally("r", run)).holds for run in (skipped, errored))
