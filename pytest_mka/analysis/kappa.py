"""Agreement beyond chance, with intervals over tasks, since errors cluster within a task."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from pytest_mka.analysis.intervals import Families, estimate, in_units
from pytest_mka.analysis.jackknife import Interval, Margins, jackknife_interval, mean_interval
from pytest_mka.records.spend import Record


class Rated(NamedTuple):
    """One item. `first` and `second` are each side's chance of saying yes to it."""

    task: str
    agrees: float
    first: float
    second: float


class KappaStats(Record):
    items: int
    agreement: float | None
    agreement_interval: Interval | None
    kappa: float | None
    """None when both sides always give one and the same answer, so that chance explains it."""
    kappa_interval: Interval | None
    why_no_interval: str | None


def between_two(task: str, first: bool, second: bool) -> Rated:
    """These give Cohen's kappa."""
    return Rated(task, first == second, first, second)


def among(task: str, answers: Sequence[bool]) -> Rated:
    """These give Fleiss' kappa: agreement is the share of pairs of raters who answer alike."""
    alike = sum(number * (number - 1) for number in Counter(answers).values())
    return Rated(task, alike / (len(answers) * (len(answers) - 1)), fmean(answers), fmean(answers))


def kappa_stats(items: Sequence[Rated], family_of: Families) -> KappaStats:
    by_task = defaultdict(list)
    for item in items:
        by_task[item.task].append(item)
    units = [[item for task in unit for item in task] for unit in in_units(by_task, family_of)]
    agreement = fmean(item.agrees for item in items) if items else None
    interval = None if agreement is None else _agreement_interval(agreement, units)
    kappa = _Sums.of(items).kappa
    return KappaStats(
        items=len(items),
        agreement=agreement,
        agreement_interval=interval,
        kappa=kappa,
        kappa_interval=None if kappa is None else _kappa_interval(kappa, units),
        why_no_interval=estimate(agreement, interval, len(by_task), len(units)).why_no_interval,
    )


class _Sums(NamedTuple):
    items: int
    agrees: float
    first: float
    second: float

    @classmethod
    def of(cls, items: Iterable[Rated]) -> "_Sums":
        rows = list(items)
        return cls(
            len(rows),
            sum(row.agrees for row in rows),
            sum(row.first for row in rows),
            sum(row.second for row in rows),
        )

    def without(self, part: "_Sums") -> "_Sums":
        return _Sums._make(whole - some for whole, some in zip(self, part, strict=True))

    @property
    def kappa(self) -> float | None:
        if not self.items:
            return None
        first, second = self.first / self.items, self.second / self.items
        by_chance = first * (1 - second) + second * (1 - first)
        return 1 - (1 - self.agrees / self.items) / by_chance if by_chance > 1e-12 else None


def _agreement_interval(agreement: float, units: Sequence[Sequence[Rated]]) -> Interval | None:
    """On a kind of task that was not drawn, the sides might do no better than a coin."""
    margins = Margins(max(agreement - 0.5, agreement / 2), 1 - agreement)
    interval = mean_interval([[item.agrees for item in unit] for unit in units], margins)
    return interval and interval.within(0, 1)


def _kappa_interval(kappa: float, units: Sequence[Sequence[Rated]]) -> Interval | None:
    total = _Sums.of(item for unit in units for item in unit)
    without_each = [total.without(_Sums.of(unit)).kappa for unit in units]
    known = [value for value in without_each if value is not None]
    if len(known) < len(units):
        return None
    margins = Margins(max(kappa, 0), 1 - kappa)
    interval = jackknife_interval(kappa, known, [len(unit) for unit in units], margins)
    return interval and interval.within(-1, 1)
