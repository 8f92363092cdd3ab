"""A run's unsatisfied criteria, in the order that every report lists them."""

from dataclasses import dataclass

from pytest_mka.analysis.history import histories
from pytest_mka.records.results import Results, Verdict

_SPLITS = ("regression", "unsplit", "climb")
"""A miss in the first two fails its test."""


@dataclass(frozen=True)
class Miss:
    verdict: Verdict
    """The first that missed the criterion."""
    missed: int
    judged: int
    """These two count repeats."""


def grouped_misses(results: Results) -> dict[str, list[Miss]]:
    """By split, with what failed a gate first: its split, or what is `new` since the baseline.
    In each group the heaviest lead, and among equals the one missed most often."""
    failed = [gate for gate in results.gates if not gate.holds]
    gated = [split for split in _SPLITS if any(gate.metric == split for gate in failed)]
    new = {each for gate in failed for each in gate.newly_failing or ()}
    found: dict[str, list[Miss]] = {group: [] for group in (*gated, "new", *_SPLITS)}
    for criterion, history in histories(results.verdicts).items():
        if missed := [verdict for verdict in history.verdicts if not verdict.satisfied]:
            split = missed[0].split or "unsplit"
            group = "new" if criterion in new and split not in gated else split
            found[group].append(Miss(missed[0], len(missed), history.judged))
    return {
        group: sorted(misses, key=lambda miss: (-abs(miss.verdict.weight), -miss.missed))
        for group, misses in found.items()
        if misses
    }


def heaviest_misses(results: Results) -> list[Verdict]:
    """In the order of `grouped_misses`."""
    return [miss.verdict for misses in grouped_misses(results).values() for miss in misses]
