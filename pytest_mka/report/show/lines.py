"""Verdicts, their groups and their work, in the lines that `mka show` prints."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from pytest_mka.analysis.scores import score
from pytest_mka.common import text
from pytest_mka.records.results import Evidence, Results, Verdict
from pytest_mka.report.about import About
from pytest_mka.report.caveats import caveats
from pytest_mka.report.show.groups import NONE, Group
from pytest_mka.report.show.paths import Work
from pytest_mka.report.tables import percent, table
from pytest_mka.report.verdicts_text import gate_line, name_of, standing
from pytest_mka.store.overrulings import Overruling

_LABEL = 11
_TITLES = {"ending": "how the attempt ended"}
_USUAL = {"ending": "finished"}


def run_lines(results: Results) -> Iterator[str]:
    about, scored = About.of(results), score(results)
    yield text.one_line(f"{results.run}: {about.date}, commit {about.commit}")
    yield text.one_line(about.makers)
    figures = {f"{metric.title()} WSR": each.value for metric, each in scored.estimates.items()}
    figures["All-pass"] = scored.all_pass
    known = (f"{name} {percent(value)}" for name, value in figures.items() if value is not None)
    yield "   ".join(known) or "No score."
    yield from map(text.one_line, (*map(gate_line, results.gates), *caveats(results, scored)))


def count_line(rows: Sequence[Verdict]) -> str:
    """Its numbers add up."""
    satisfied = Counter(row.satisfied for row in rows)
    skipped = sum(row.status == "skipped" for row in rows)
    others = text.counts({"with no verdict": satisfied[None] - skipped, "skipped": skipped})
    parts = filter(None, [f"{satisfied[False]:,} unmet", f"{satisfied[True]:,} satisfied", others])
    attempts = text.count(len({(row.task, row.repeat) for row in rows}), "attempt")
    return f"{text.criteria(len(rows))} in {attempts}: {', '.join(parts)}."


def group_lines(by: Mapping[str, Sequence[Group]], limit: int) -> list[str]:
    rows = [["", "unmet criteria", "in tasks", "WSR lost"]]
    for title, groups in by.items():
        # A lone group of the usual kind says nothing.
        if len(groups) < 2 and all(group.name in (NONE, _USUAL.get(title)) for group in groups):
            continue
        shown = groups[:limit]
        more = f" ({len(shown)} of {len(groups):,})" if len(shown) < len(groups) else ""
        rows.append([f"By {_TITLES.get(title, title)}{more}", "", "", ""])
        rows += [
            [
                f"· {text.one_line(group.name, 48)}",
                f"{group.unmet:,}" + (f" of {group.of:,}" if group.of else ""),
                f"{group.tasks:,}",
                percent(group.lost),
            ]
            for group in shown
        ]
    return table(rows) if len(rows) > 1 else []


def lapsed_lines(lapsed: Sequence[Overruling], limit: int) -> Iterator[str]:
    if lapsed:
        number = text.count(len(lapsed), "overruling has", "overrulings have")
        yield f"{number} lapsed, since the submission or the criterion changed:"
    for each in lapsed[:limit]:
        said = f"{each.author} said {'yes' if each.met else 'no'}: {each.reason}"
        yield "  " + text.one_line(f"{each.task} [{each.criterion}] r{each.repeat}: {said}", 200)


def attempt_lines(work: Work, limit: int) -> Iterator[str]:
    repeat = f" r{work.repeat}" if work.repeat > 1 else ""
    yield text.one_line(f"The work on {work.task}{repeat} ({work.ending or 'not finished'})")
    files = work.files[:limit]
    more = len(work.files) - len(files)
    yield from _fields("flag", work.flags)
    yield from _fields("answer", [work.answer])
    yield from _fields("file", [*files, f"and {more:,} more" if more else None])
    yield from _fields("transcript", [work.transcript])
    yield from _fields("log", [work.log])
    yield from _fields("note", [work.problem])


def verdict_lines(row: Verdict, transcripts: Sequence[str], width: int | None) -> Iterator[str]:
    """With a `width`, long text is cut."""
    terms = ", ".join(filter(None, [f"weight {row.weight:g}", row.split, row.mark]))
    yield text.one_line(f"{name_of(row)}: {standing(row)} ({terms})")
    yield from _fields("criterion", [row.text], width)
    yield from _fields("reference", [row.reference], width)
    # An error may quote a traceback, whose last line matters most.
    yield from _fields("reason", [row.reason], None if row.status == "error" else width)
    own = row.without_overruling()
    yield from _fields("was", [f"{standing(own)}: {own.reason}"] * bool(row.overruled), width)
    yield from _fields("evidence", list(map(_cited, own.evidence)), width)
    yield from _fields("flag", own.flags, width)
    yield from _fields("grading", transcripts)


def _cited(evidence: Evidence) -> str:
    page = None if evidence.page is None else f"page {evidence.page}"
    place = ", ".join(filter(None, [evidence.file, page, evidence.cell]))
    doubt = " (the quote was not found)" * (evidence.found is False)
    quote = evidence.quote and f'"{evidence.quote}"'
    return ": ".join(filter(None, [f"{place}{doubt}".strip(), quote]))


def _fields(label: str, values: Sequence[str | None], width: int | None = None) -> Iterator[str]:
    """Each further line of a value is indented, so that none can pass for one of ours."""
    for value in filter(None, values):
        lines = [text.one_line(value, width)] if width else text.printable(value).splitlines()
        for at, line in enumerate(lines):
            yield f"  {'' if at else label:<{_LABEL}}{line}"
