"""What the HTML and the Markdown both point out about a run."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from pytest_mka.analysis.history import histories
from pytest_mka.analysis.scores import Score
from pytest_mka.common import text
from pytest_mka.records.results import UNREADABLE, Results, Verdict

_SPLITS = ("regression", "unsplit", "climb")
"""A miss in the first two fails its test."""


def caveats(results: Results, scored: Score) -> Iterator[str]:
    """Whatever a reader must know before quoting the score."""
    if not results.verdicts:
        yield "No criterion was judged."
    if scored.unscored_attempts:
        attempts = text.count(scored.unscored_attempts, "attempt has", "attempts have")
        retry = " Run pytest again to retry." if scored.can_retry else ""
        yield f"Incomplete: {attempts} no score.{retry}"
    if (coverage := scored.criteria) and coverage.judged < coverage.total:
        yield f"Partial score: {coverage.judged:,} of {text.criteria(coverage.total)} judged."
    yield from unreadable_note(results)
    yield from scored.notes
    if results.shard and results.shard.of > 1:
        yield f"This is shard {results.shard.number} of {results.shard.of}."
    endings = Counter(a.ending for a in results.attempts if a.ending not in (None, "finished"))
    if endings:
        listed = ", ".join(f"{number:,} {ending}" for ending, number in endings.items())
        yield f"Graded as the agent left them: {listed}."
    for noun, rows in (("attempt", results.attempts), ("verdict", results.verdicts)):
        if flagged := sum(bool(row.flags) for row in rows):
            yield f"Flagged for a second look: {text.count(flagged, noun)}."
    if scored.overruled:
        yield f"Overruled by a person: {text.count(scored.overruled, 'verdict')}."


def unreadable_note(results: Results) -> Iterator[str]:
    if number := sum(UNREADABLE in verdict.flags for verdict in results.verdicts):
        yield (
            f"Counted against work that our renderer could not read: {text.criteria(number)}. "
            "With a grader, such work is judged."
        )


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
