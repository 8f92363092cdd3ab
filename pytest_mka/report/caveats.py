"""What a reader must know before quoting a score. A note with nothing to say yields nothing."""

from collections import Counter
from collections.abc import Iterator

from pytest_mka.analysis.scores import Score
from pytest_mka.common import text
from pytest_mka.records.results import UNREADABLE, Coverage, Results


def caveats(results: Results, scored: Score) -> Iterator[str]:
    if not results.verdicts:
        yield "No criterion was judged."
    yield from (f"Incomplete: {note}" for note in unscored_note(scored))
    yield from partial_note(scored.criteria)
    yield from unreadable_note(results)
    yield from scored.notes
    if results.shard and results.shard.of > 1:
        yield f"This is shard {results.shard.number} of {results.shard.of}."
    yield from endings_note(results)
    for noun, rows in (("attempt", results.attempts), ("verdict", results.verdicts)):
        if flagged := sum(bool(row.flags) for row in rows):
            yield f"Flagged for a second look: {text.count(flagged, noun)}."
    yield from overruled_note(scored.overruled)


def unscored_note(scored: Score) -> Iterator[str]:
    if scored.unscored_attempts:
        attempts = text.count(scored.unscored_attempts, "attempt has", "attempts have")
        yield f"{attempts} no score." + " Run pytest again to retry." * scored.can_retry


def partial_note(coverage: Coverage | None, left_out: str = "") -> Iterator[str]:
    if coverage and coverage.judged < coverage.total:
        judged = f"{coverage.judged:,} of {text.criteria(coverage.total)} judged"
        yield f"Partial score: {judged} ({left_out})." if left_out else f"Partial score: {judged}."


def unreadable_note(results: Results) -> Iterator[str]:
    if number := sum(UNREADABLE in verdict.flags for verdict in results.verdicts):
        yield (
            f"Counted against work that our renderer could not read: {text.criteria(number)}. "
            "With a grader, such work is judged."
        )


def endings_note(results: Results) -> Iterator[str]:
    endings = Counter[str](attempt.ending for attempt in results.attempts if attempt.ending)
    del endings["finished"]
    if endings:
        yield f"Graded as the agent left them: {text.counts(endings)}."


def overruled_note(verdicts: int) -> Iterator[str]:
    if verdicts:
        yield f"Overruled by a person: {text.count(verdicts, 'verdict')}."
