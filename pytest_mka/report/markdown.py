"""A short summary for a pull request or $GITHUB_STEP_SUMMARY."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from pytest_mka.analysis.history import histories, newly_failing, standing_before
from pytest_mka.analysis.intervals import sample_size
from pytest_mka.analysis.scores import Score, score
from pytest_mka.analysis.wsr import Metric
from pytest_mka.common import text
from pytest_mka.records.results import Results, Verdict
from pytest_mka.records.spend import Spend
from pytest_mka.report import figures
from pytest_mka.report.about import About
from pytest_mka.report.caveats import caveats
from pytest_mka.report.misses import heaviest_misses
from pytest_mka.report.tables import UNKNOWN, dollars, percent

_DOMAINS = 12
_MISSES = 10
_NEW_MISSES = 50
_MISS_HEADINGS = ("Weight", "Id", "Criterion", "Reason")
_WIDTH = 200
_MARKUP = re.compile(r"[\\`*_\[\]|~$#]")
# GitHub finds mentions, issue numbers, addresses and emoji after it has undone the escapes.
_LINK_START = re.compile(r"[@#](?=\w)|:(?=//|[a-z_+-]\w*:)|\bwww(?=\.)|\bGH(?=-\d)", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def markdown_summary(results: Results, against: Results | None = None) -> str:
    """Its length does not grow with the suite. It names what newly fails `against` other results,
    or else against the baseline of a gate."""
    scored = score(results)
    metrics = figures.scored_metrics(scored.estimates)
    sections = [
        [f"### MKA: {_literal(results.run)}"],
        _headline(scored, metrics),
        [*_gates(results), *(f"- {_literal(note, 400)}" for note in caveats(results, scored))],
        _newly_failing(results, against),
        _domains(scored, metrics),
        _misses(results),
        [_totals(results, scored)],
        _about(results),
    ]
    return "\n".join(figures.paragraphs(sections)) + "\n"


def _literal(words: str, width: int = _WIDTH) -> str:
    """One line that renders as exactly these words."""
    line = _LINK_START.sub(rf"\g<0>{_WORD_JOINER}", text.one_line(words, width))
    return html.escape(_MARKUP.sub(r"\\\g<0>", line), quote=False)


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    return [f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows)]


def _headline(scored: Score, metrics: Sequence[Metric]) -> list[str]:
    headings = [f"{metric.title()} WSR" for metric in metrics]
    cells = [f"**{figures.shown(scored.estimates[metric])}**" for metric in metrics]
    if scored.regression_pass_rate is not None:
        headings.append("Regression pass rate")
        cells.append(percent(scored.regression_pass_rate))
    if scored.all_pass is not None:
        headings.append("All-pass")
        cells.append(figures.shown(scored.all_pass_estimate))
    return _table(headings, [cells])


def _gates(results: Results) -> Iterator[str]:
    for gate in results.gates:
        verdict = "✅ **Gate holds:**" if gate.holds else "❌ **Gate fails:**"
        yield f"- {verdict} {_literal(gate.explanation, 400)}"


def _domains(scored: Score, metrics: Sequence[Metric]) -> list[str]:
    groups = scored.by.get("domain", [])
    if len(groups) < 2:
        return []
    rows = [
        [
            _literal(group.name or UNKNOWN, 60),
            f"{group.estimates['overall'].tasks:,}",
            *(percent(group.estimates[metric].value) for metric in metrics),
        ]
        for group in groups[:_DOMAINS]
    ]
    lines = _table(["Domain", "Tasks", *map(str.title, metrics)], rows)
    rest = len(groups) - _DOMAINS
    return [*lines, "", f"And {text.count(rest, 'more domain')}."] if rest > 0 else lines


def _newly_failing(results: Results, against: Results | None) -> list[str]:
    if against:
        keys, name = newly_failing(results.verdicts, against.verdicts), _literal(against.run, 60)
    elif gate := next((gate for gate in results.gates if gate.newly_failing is not None), None):
        keys, name = list(gate.newly_failing or ()), "the baseline"
    else:
        return []
    if not keys:
        return [f"No judged criterion newly fails against {name}."]
    now, then = histories(results.verdicts), histories(against.verdicts if against else ())
    shown = [key for key in keys if key in now][:_NEW_MISSES]
    rows = [
        _miss(next((v for v in now[key].verdicts if not v.satisfied), now[key].first))
        + [standing_before(now[key], then.get(key))] * bool(against)
        for key in shown
    ]
    lines = [f"**Newly failing against {name}: {text.criteria(len(keys))}**", ""]
    lines += _table([*_MISS_HEADINGS, *["Before"] * bool(against)], rows)
    return [*lines, "", f"And {len(keys) - len(rows):,} more."] if len(keys) > len(rows) else lines


def _miss(miss: Verdict) -> list[str]:
    words = (f"{miss.task} [{miss.criterion}]", miss.text, miss.marked_reason)
    return [f"{miss.weight:g}", *(_literal(each or "") for each in words)]


def _misses(results: Results) -> list[str]:
    misses = heaviest_misses(results)
    rows = list(map(_miss, misses[:_MISSES]))
    title = f"Unsatisfied criteria ({len(rows)} of {len(misses):,})"
    table = _table(_MISS_HEADINGS, rows)
    return [f"<details><summary>{title}</summary>", "", *table, "", "</details>"] if rows else []


def _about(results: Results) -> list[str]:
    about = About.of(results)
    said = f"{about.makers} Date: {about.date}. Commit: {about.commit}."
    return [_literal(said, 400)] if results.settings else []


def _totals(results: Results, scored: Score) -> str:
    overall = scored.estimates["overall"]
    outcomes = Counter(verdict.satisfied for verdict in results.verdicts)
    judged = text.count(outcomes[True] + outcomes[False], "judged criterion", "judged criteria")
    sentences = [
        f"Satisfied {outcomes[True]:,} of {judged}.",
        f"Scored on {sample_size(overall.tasks, overall.units)}.",
    ]
    if any(estimate.interval for estimate in scored.estimates.values()):
        sentences.append("Brackets hold 95% intervals.")
    elif overall.tasks:
        sentences.append(f"No interval: {overall.why_no_interval}.")
    graders = [attempt.grader for attempt in results.attempts if attempt.grader]
    for payer, spends in (("Agent", results.attempts), ("Grader", graders)):
        if spends:
            sentences.append(f"{payer} cost: {dollars(Spend.total(spends).cost_usd)}.")
    return _literal(" ".join(sentences), 400)
