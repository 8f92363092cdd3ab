"""What the HTML and the Markdown both point out about a run."""

from collections import Counter
from collections.abc import Iterator

from pytest_mka.analysis.history import histories
from pytest_mka.analysis.scores import Score
from pytest_mka.common import text
from pytest_mka.records.results import UNREADABLE, Results, Verdict


def caveats(results: Results, scored: Score) -> Iterator[str]:
    """Whatever a reader must know before quoting the score."""
    if not results.verdicts:
        yield "No criterion was judged."
    if scored.unscored_attempts:
        attempts = text.count(scored.unscored_attempts, "attempt has", "attempts have")
        yield f"Incomplete: {attempts} no score. Run pytest again to retry."
    if (coverage := scored.criteria) and coverage.judged < coverage.total:
        yield f"Partial score: {coverage.judged:,} of {text.criteria(coverage.total)}."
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


def unreadable_note(results: Results) -> Iterator[str]:
    if number := sum(UNREADABLE in verdict.flags for verdict in results.verdicts):
        yield (
            f"Counted against work that our renderer could not read: {text.criteria(number)}. "
            "With a grader, they are judged."
        )


def heaviest_misses(results: Results) -> list[Verdict]:
    """The first miss of each criterion. Among equals, the one missed most often leads."""
    missed = [h for h in histories(results.verdicts).values() if h.satisfied < h.judged]
    missed.sort(key=lambda h: (-abs(h.first.weight), h.satisfied - h.judged))
    return [next(v for v in history.verdicts if not v.satisfied) for history in missed]
