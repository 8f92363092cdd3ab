"""The gate that fails when a run is significantly worse than an earlier one."""

from math import fsum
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
from pytest_mka.common import text
from pytest_mka.records.results import Results


def check_baseline(current: Results, baseline: Results) -> GateResult:
    """A one-sided sign-flip test of Overall WSR at 5%, over the tasks and criteria in both."""
    name = f"baseline {text.one_line(baseline.run)}"
    needed = f"overall WSR must not fall below {name}"
    if gap := unjudged_gap(current.verdicts, "overall"):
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
    notes = [f"Note: {mismatch}." for mismatch in pairing.mismatches()]
    return GateResult(holds, " ".join([finding, _sensitivity(scores), *notes]))


def _sensitivity(scores: PairedScores) -> str:
    units = scores.differences
    needed = f"{FEWEST_ONE_SIDED} {'tasks' if len(units) == len(scores.a) else 'families'}"
    if len(units) < FEWEST_ONE_SIDED:
        return (
            f"This gate cannot detect any drop: the suite is too small, as it takes {needed} to "
            f"reach {ALPHA:.0%}. Add tasks, or use --mka-fail-under."
        )
    drop = smallest_detectable_drop(units)
    if drop is None:
        return "The tasks scatter so widely that no drop could have been detected."
    return (
        f"The smallest drop that it could have detected is {max(drop * 100, 0.1):.1f} points, "
        f"spread over at least {needed}."
    )
