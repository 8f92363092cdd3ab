"""95% intervals that hold on few, skewed units. It needs no numpy: every run's summary uses it.

The core is Student's t interval on jackknife deviations, which for a plain mean is the textbook
one. docs/scoring.md gives the reasons for the two changes to it, and their measured coverage.
"""

import math
from collections.abc import Sequence
from functools import cache
from statistics import fmean
from typing import NamedTuple

FEWEST_UNITS = 5
_TAIL = 0.05
_NEGLIGIBLE_SHARE = 0.02
_TRUST_IN_SKEW = 0.75
"""The skew is an estimate too, so the short side gives up only this much of what it could."""


class Interval(NamedTuple):
    low: float
    high: float

    def within(self, low: float, high: float) -> "Interval":
        return Interval(max(low, self.low), min(high, self.high))


class Margins(NamedTuple):
    """How far below and above the estimate a kind of task that was not drawn could lie."""

    below: float
    above: float


def effective_units(sizes: Sequence[int]) -> int:
    """Kish's count: units of unequal size tell less than as many equal ones."""
    return round(sum(sizes) ** 2 / sum(size**2 for size in sizes)) if sizes else 0


def mean_interval(
    units: Sequence[Sequence[float]], margins: Margins, *, only_widen: bool = False
) -> Interval | None:
    """For the mean of all the values, when only the units are independent of each other."""
    sizes, sums = [len(unit) for unit in units], [math.fsum(unit) for unit in units]
    if effective_units(sizes) < FEWEST_UNITS:
        return None
    count, total = sum(sizes), math.fsum(sums)
    without_each = [(total - part) / (count - size) for part, size in zip(sums, sizes, strict=True)]
    return jackknife_interval(total / count, without_each, sizes, margins, only_widen=only_widen)


def jackknife_interval(
    estimate: float,
    without_each: Sequence[float],
    sizes: Sequence[int],
    margins: Margins,
    *,
    only_widen: bool = False,
) -> Interval | None:
    """For any statistic, from its value with each unit left out in turn.

    A skewed sample lengthens one side and shortens the other, unless `only_widen`.
    """
    units, count = effective_units(sizes), len(sizes)
    if units < FEWEST_UNITS:
        return None
    centre = fmean(without_each)
    deviations = [(count - 1) * (centre - value) for value in without_each]
    squares = math.fsum(deviation**2 for deviation in deviations)
    t = t_quantile(units - 1)
    plain = t * math.sqrt(squares / count / (count - 1))
    # As in Wilson's interval, the variance is taken at the bound, and the skew says how it changes.
    skew = math.fsum(deviation**3 for deviation in deviations) / squares if squares else 0.0
    lean = t * t * skew / (2 * count)
    trust = 0 if only_widen else _TRUST_IN_SKEW
    below, above = (
        max(reach, plain + trust * (reach - plain))
        for reach in (math.hypot(plain, lean) - lean, math.hypot(plain, lean) + lean)
    )
    unseen = _unseen_share(units)
    return Interval(
        estimate - max(below, unseen * margins.below), estimate + max(above, unseen * margins.above)
    )


def _unseen_share(units: int) -> float:
    """How common a kind of task can be and still be absent from one such sample in twenty."""
    share = 1 - math.pow(_TAIL, 1 / units)
    return share if share > _NEGLIGIBLE_SHARE else 0.0


@cache
def t_quantile(freedom: int) -> float:
    """The 97.5th percentile of Student's t."""
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _t_mass(angle, freedom) < 1 - _TAIL else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _t_mass(angle: float, freedom: int) -> float:
    """P(|T| < sqrt(freedom) * tan(angle)), which for whole degrees of freedom is a finite sum."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, total = cosine**odd, 0.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total
