"""The gate that fails when a run is significantly worse than an earlier one."""

from collections import defaultdict
from math import copysign, fsum
from statistics import fmean

from pytest_mka.analysis.gates import GateResult, unjudged_gap
from pytest_mka.analysis.intervals import sample_size
from pytest_mka.analysis.pairing import PairedScores, Pairing, Side
from pytest_mka.analysis.significance import (
    ALPHA,
    FEWEST_ONE_SIDED,
    sign_flip,
    smallest_detectable_drop,
)
from pytest_mka.analysis.tally import sample_notes
from pytest_mka.analysis.wsr import exceeds, reaches, task_wsrs
from pytest_mka.common import text
from pytest_mka.records.results import Results

_LEAST_SHARE = 0.8
_LARGE_DROP = 0.1
_COLLAPSE, _COLLAPSES = 0.5, 3


def check_baseline(current: Results, baseline: Results) -> GateResult:
    """A one-sided sign-flip test of Overall WSR at 5%, over the tasks and criteria in both."""
    name = f"baseline {text.one_line(baseline.run)}"
    needed = f"overall WSR must not fall below {name}"
    if gap := unjudged_gap(current, "overall"):
        return GateResult(False, f"{needed}, but {gap}")
    before = baseline.model_copy(update={"run": "the baseline"})
    pairing = Pairing(Side(current.model_copy(update={"run": "this run"})), Side(before))
    scores = pairing.scores("overall")
    if not scores.a:
        return GateResult(False, f"{needed}, but they share no scored task with the same criteria")
    p_value = sign_flip([fsum(unit) for unit in scores.differences], only_drops=True)
    holds = p_value > ALPHA
    now, then = fmean(scores.a.values()), fmean(scores.b.values())
    finding = (
        f"overall WSR {now:.1%} is {'not ' if holds else ''}significantly below {then:.1%} of "
        f"{name} ({(now - then) * 100:+.1f} points over "
        f"{sample_size(len(scores.a), len(scores.differences))}, one-sided p = {p_value:.2g})."
    )
    notes = [f"Note: {mismatch}." for mismatch in pairing.mismatches()] + sample_notes(current)
    if holds and (lack := _lack_of_evidence(pairing, scores)):
        return GateResult(False, " ".join([f"{needed}, but {lack}", _sensitivity(scores), *notes]))
    return GateResult(holds, " ".join([finding, _sensitivity(scores), *notes]))


def _lack_of_evidence(pairing: Pairing, scores: PairedScores) -> str | None:
    """A drop that is not significant may only be one that this test cannot see."""
    anew = "Make a new baseline with today's tasks, or gate with --mka-fail-under."
    if not reaches(share := _compared_share(pairing), _LEAST_SHARE):
        return (
            f"only {share:.0%} of this run's weight is in the baseline as it now reads, and "
            f"{_LEAST_SHARE:.0%} is needed. {anew}"
        )
    changes = [scores.a[task] - scores.b[task] for task in scores.a]
    drop, units = -fmean(changes), scores.differences
    now, then = fmean(scores.a.values()), fmean(scores.b.values())
    fell = f"it fell from {then:.1%} to {now:.1%}"
    more = "The gate needs more tasks or repeats to tell that from chance."
    collapsed = sum(reaches(-change, _COLLAPSE) for change in changes)
    net = collapsed - sum(reaches(change, _COLLAPSE) for change in changes)
    moved = sum(exceeds(abs(fsum(unit)), 0) for unit in units)
    if exceeds(drop, 0) and (len(units) < FEWEST_ONE_SIDED or reaches(drop, _LARGE_DROP)):
        return f"{fell}. {more}"
    if exceeds(drop, 0) and (net >= _COLLAPSES or (collapsed and moved < FEWEST_ONE_SIDED)):
        return f"{fell}, and {text.count(collapsed, 'task')} lost 50 points or more. {more}"
    if reaches(hidden := _drop_with_edited(pairing), _LARGE_DROP):
        edited = "with the edited criteria, which it cannot compare,"
        return f"{edited} it fell by {hidden * 100:.1f} points. {anew}"
    return None


def _compared_share(pairing: Pairing) -> float:
    """Each task counts equally, as it does in the WSR."""
    compared: dict[str, float] = defaultdict(float)
    whole: dict[str, float] = defaultdict(float)
    for totals, verdicts in ((compared, pairing.verdicts_a), (whole, pairing.a.results.verdicts)):
        for verdict in verdicts:
            totals[verdict.task] += abs(verdict.weight)
    return fmean(compared[task] / weight for task, weight in whole.items() if weight)


def _drop_with_edited(pairing: Pairing) -> float:
    """Over the criteria that have the same id in both, whatever they ask."""
    a, b = pairing.a, pairing.b
    shared = {task: a.rubrics[task].keys() & b.rubrics[task].keys() for task in pairing.tasks}
    weights = {
        (task, name): a.rubrics[task][name].weight for task in shared for name in shared[task]
    }
    now, then = (
        task_wsrs(
            [
                v.model_copy(update={"weight": copysign(weights[task, v.criterion], v.weight)})
                for task, names in shared.items()
                for v in side.verdicts[task]
                if v.criterion in names
            ],
            "overall",
        )
        for side in (a, b)
    )
    return fmean([then[task] - now[task] for task in now.keys() & then.keys()] or [0])


def _sensitivity(scores: PairedScores) -> str:
    units = scores.differences
    needed = f"{FEWEST_ONE_SIDED} {'tasks' if len(units) == len(scores.a) else 'families'}"
    if len(units) < FEWEST_ONE_SIDED:
        return (
            f"The test cannot detect any drop: the suite is too small, as it takes {needed} to "
            f"reach {ALPHA:.0%}. So the gate passes only while WSR does not fall."
        )
    drop = smallest_detectable_drop(units)
    if drop is None:
        return "The tasks scatter so widely that no drop could have been detected."
    return (
        f"The smallest drop that it could have detected is {max(drop * 100, 0.1):.1f} points, "
        f"spread over at least {needed}."
    )
