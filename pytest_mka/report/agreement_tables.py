"""What `mka agreement` prints."""

from collections.abc import Iterator, Sequence

from pytest_mka.analysis.kappa import KappaStats
from pytest_mka.analysis.raters import Agreement, Disagreement, Tally, describe_left_out
from pytest_mka.common import text
from pytest_mka.report import figures
from pytest_mka.report.tables import percent, table

_HEADINGS = ("weight", "items", "agreement")


def agreement_lines(found: Agreement, limit: int) -> list[str]:
    tallies: list[tuple[str, Tally]] = [("all", found)]
    tallies += [(f"{tally.weight:g}", tally) for tally in found.by_weight]
    return figures.paragraphs(
        [
            [*_against_raters(found, tallies), *map(text.one_line, _caveats(found))],
            _among_raters(tallies),
            _disagreements(found.disagreements, limit),
        ]
    )


def _against_raters(found: Agreement, tallies: Sequence[tuple[str, Tally]]) -> list[str]:
    raters = ("the majority of " if len(found.raters) > 1 else "") + ", ".join(found.raters)
    rows = [
        [
            name,
            *_cells(tally),
            _faults(tally.false_passes, tally.false_pass_rate),
            _faults(tally.false_fails, tally.false_fail_rate),
        ]
        for name, tally in tallies
    ]
    headings = [*_HEADINGS, "Cohen's kappa", "false passes", "false fails"]
    return [
        text.one_line(f"{found.run} against {raters}, with 95% intervals over tasks"),
        *table([headings, *rows], left=len(headings)),
    ]


def _caveats(found: Agreement) -> Iterator[str]:
    if left_out := describe_left_out(found.left_out):
        yield f"Left out: {left_out}."
    if why := next((t.why_no_interval for t in (found, *found.by_weight) if t.why_no_interval), ""):
        yield f"A row has no interval: {why}."
    if any(tally.items and tally.kappa is None for tally in found.by_weight):
        yield "Kappa is undefined where both sides give one and the same answer throughout."
    yield from found.notes


def _among_raters(tallies: Sequence[tuple[str, Tally]]) -> list[str]:
    rows = [[name, *_cells(tally.among_raters)] for name, tally in tallies if tally.among_raters]
    headings = [*_HEADINGS, "Fleiss' kappa"]
    return ["Among the raters", *table([headings, *rows], left=len(headings))] if rows else []


def _cells(stats: KappaStats) -> list[str]:
    kappa = "-" if stats.kappa is None else f"{stats.kappa:z.4f}"
    if bounds := stats.kappa_interval:
        kappa += f" ({bounds.low:z.2f} to {bounds.high:z.2f})"
    agreement = figures.with_interval(stats.agreement, stats.agreement_interval)
    return [f"{stats.items:,}", agreement, kappa]


def _faults(number: int, rate: float | None) -> str:
    return f"{number:,}" + ("" if rate is None else f" ({percent(rate)})")


def _disagreements(rows: Sequence[Disagreement], limit: int) -> list[str]:
    if not rows:
        return ["No disagreements."]
    lines = [figures.counted("Disagreements", len(rows), limit)]
    for row in rows[:limit]:
        repeat = f", repeat {row.repeat}" if row.repeat > 1 else ""
        lines.append(
            text.one_line(f"{row.kind}, weight {row.weight:g}{repeat}: {figures.named(row)}")
        )
        lines.append(_answer("grader", row.met, row.reason))
        lines += [_answer(name, met, row.rater_notes.get(name)) for name, met in row.raters.items()]
    return lines


def _answer(who: str, met: bool, why: str | None) -> str:
    return "    " + text.one_line(f"{who}: {'met' if met else 'not met'}. {why or ''}")
