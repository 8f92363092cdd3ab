"""The summary at the end of a run. It fits one screen however large the suite is."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pytest_mka.analysis.all_pass import all_pass
from pytest_mka.analysis.intervals import Estimate, estimate_mean, families
from pytest_mka.analysis.saturation import saturation_notes
from pytest_mka.analysis.tally import (
    can_retry,
    count_overruled,
    count_unsplit,
    sample_notes,
    uncollected_gap,
    undecided_notes,
)
from pytest_mka.analysis.versions import version_notes
from pytest_mka.analysis.wsr import Metric, task_wsrs_by_metric, unscored_attempts
from pytest_mka.common import text
from pytest_mka.records.results import Results, Verdict
from pytest_mka.records.spend import Spend, Tokens
from pytest_mka.report import caveats
from pytest_mka.report.figures import paragraphs
from pytest_mka.report.tables import UNKNOWN, dollars, percent, table, tokens

_DOMAINS = 10
_UNMET = 5
_FLAGS = 2
_LONG_TURNS, _LONG_TOKENS = 10, 50_000

_Scores = Mapping[Metric, Mapping[str, float]]
"""Each task's WSR."""


@dataclass(frozen=True)
class Invocation:
    """What the summary says beyond the results."""

    reused_verdicts: int
    paid: float | None
    folder: str


def summary_lines(results: Results, invocation: Invocation, width: int) -> list[str]:
    return [*score_lines(results, width), *_reuse(results, invocation)]


def score_lines(results: Results, width: int) -> list[str]:
    scores = task_wsrs_by_metric(results.verdicts)
    if not any(verdict.split for verdict in results.verdicts):
        scores = {"overall": scores["overall"]}
    return paragraphs(
        [
            [*_headline(results, scores), *_caveats(results, width)],
            _domains(results, scores),
            _unmet(results, width),
            _spending(results),
        ]
    )


def _headline(results: Results, scores: _Scores) -> Iterator[str]:
    family_of = families(results)
    estimates = {metric: estimate_mean(by_task, family_of) for metric, by_task in scores.items()}
    yield "   ".join(f"{m.title()} WSR {percent(e.value)}" for m, e in estimates.items())
    overall = estimates["overall"]
    if any(estimate.interval for estimate in estimates.values()):
        bounds = (f"{metric} {_bounds(e, 1) or 'none'}" for metric, e in estimates.items())
        yield f"95% intervals over tasks: {', '.join(bounds)}"
    elif overall.tasks:
        yield f"No intervals: {overall.why_no_interval}."
    passes = all_pass(results)
    if (passed := passes.estimate()).value is not None:
        bounded = f" ({_bounds(passed, 1)})" if passed.interval else ""
        yield f"All-pass {percent(passed.value)}{bounded}: tasks with every criterion satisfied"
    yield from passes.notes
    yield from sample_notes(results)
    yield from saturation_notes(results, {m: e.value for m, e in estimates.items()}, passed.value)


def _bounds(estimate: Estimate, decimals: int) -> str | None:
    if (interval := estimate.interval) is None:
        return None
    return f"{interval.low * 100:.{decimals}f}-{interval.high * 100:.{decimals}f}"


def _caveats(results: Results, width: int) -> Iterator[str]:
    statuses = Counter(verdict.status for verdict in results.verdicts)
    if unscored := unscored_attempts(results.verdicts):
        why = text.counts({"errored": statuses["error"], "unfinished": statuses["unfinished"]})
        attempts = text.count(len(unscored), "attempt has", "attempts have")
        retry = " Run again to retry." * can_retry(results)
        yield f"INCOMPLETE: {attempts} no score (criteria: {why}).{retry}"
        yield from undecided_notes(results)
    if gap := uncollected_gap(results):
        yield f"INCOMPLETE: {gap}"
    if coverage := results.criteria:
        left_out = {
            "deselected": coverage.total - len(results.verdicts),
            "skipped": statuses["skipped"],
            "unjudged": statuses["error"] + statuses["unfinished"],
        }
        yield from caveats.partial_note(coverage, text.counts(left_out))
    yield from caveats.unreadable_note(results)
    yield from map(text.one_line, version_notes(results))
    yield from caveats.overruled_note(count_overruled(results))
    if not any(verdict.split for verdict in results.verdicts):
        yield "No criterion has a split. Label them in the rubric, or derive one with `mka split`."
    elif unsplit := count_unsplit(results):
        yield f"In no split, and so only in Overall WSR: {text.criteria(unsplit)}."
    yield from caveats.endings_note(results)
    flags = [f"{attempt.task}: {flag}" for attempt in results.attempts for flag in attempt.flags]
    flags += [f"{v.task} [{v.criterion}]: {flag}" for v in results.verdicts for flag in v.flags]
    for flag in flags[:_FLAGS]:
        yield text.one_line(f"Flagged: {flag}", width)
    if len(flags) > _FLAGS:
        yield f"{text.count(len(flags) - _FLAGS, 'more flag')} in the results."


def _domains(results: Results, scores: _Scores) -> list[str]:
    domain_of = {task.id: task.domain for task in results.tasks}
    by_domain = defaultdict(set)
    for verdict in results.verdicts:
        by_domain[domain_of.get(verdict.task) or UNKNOWN].add(verdict.task)
    groups = sorted(by_domain.items())
    if len(groups) > _DOMAINS:
        rest = groups[_DOMAINS - 1 :]
        others = (f"{len(rest)} others", {task for _, tasks in rest for task in tasks})
        groups = [*groups[: _DOMAINS - 1], others]
    family_of = families(results)

    def cell(by_task: Mapping[str, float], tasks: set[str]) -> str:
        estimate = estimate_mean({t: s for t, s in by_task.items() if t in tasks}, family_of)
        bounds = _bounds(estimate, 0)
        return percent(estimate.value) + (f" ({bounds})" if bounds else "")

    rows = [
        [text.one_line(name, 24), str(len(tasks)), *(cell(each, tasks) for each in scores.values())]
        for name, tasks in groups
    ]
    return table([["domain", "tasks", *scores], *rows])


def _unmet(results: Results, width: int) -> list[str]:
    misses: dict[tuple[str, str], list[Verdict]] = defaultdict(list)
    for verdict in results.verdicts:
        if verdict.satisfied is False:
            misses[verdict.task, verdict.criterion].append(verdict)
    heaviest = sorted(misses.values(), key=lambda m: (-abs(m[0].weight), -len(m)))[:_UNMET]
    lines = []
    for repeats in heaviest:
        miss, mark = repeats[0], "(overruled) " * any(each.overruled for each in repeats)
        named = f"{miss.task} [{miss.criterion}] {mark}{miss.text or ''}"
        lines.append(f"{miss.weight:>3g}  {text.one_line(named, width - 6)}")
    return [f"Heaviest unmet criteria ({len(lines)} of {len(misses):,}):", *lines] if lines else []


def _spending(results: Results) -> list[str]:
    if not results.attempts:
        return []
    rows = [["", "turns", "time", "tokens in", "cached", "tokens out", "cost"]]
    rows.append(["agent", *_spent(Spend.total(results.attempts))])
    if graders := [attempt.grader for attempt in results.attempts if attempt.grader]:
        rows.append(["grader", *_spent(Spend.total(graders))])
    return [*table(rows), *_uncached(results)]


def _cached_share(used: Tokens | None) -> str:
    if used and used.cache_read is None:
        return UNKNOWN
    return percent((used.cache_read or 0) / used.prompt if used and used.prompt else None)


def _uncached(results: Results) -> list[str]:
    long = [a.tokens for a in results.attempts if a.tokens and (a.turns or 0) >= _LONG_TURNS]
    if not long or any(used.cache_read or used.prompt < _LONG_TOKENS for used in long):
        return []
    return [
        "The agent's server reported no cache reads, so each turn may have paid for the whole "
        "history. For Claude behind a gateway, use anthropic:ID with its base URL."
    ]


def _spent(spend: Spend) -> list[str]:
    used = spend.tokens
    return [
        UNKNOWN if spend.turns is None else f"{spend.turns:,}",
        UNKNOWN if spend.seconds is None else text.duration(spend.seconds),
        tokens(used.prompt) if used else UNKNOWN,
        _cached_share(used),
        tokens(used.output) if used else UNKNOWN,
        dollars(spend.cost_usd),
    ]


def _reuse(results: Results, invocation: Invocation) -> list[str]:
    reused = sum(attempt.reused for attempt in results.attempts)
    attempts = text.count(len(results.attempts), "attempt")
    verdicts = text.count(invocation.reused_verdicts, "verdict")
    return [
        f"Reused {reused:,} of {attempts} and {verdicts}. Paid now: {dollars(invocation.paid)}.",
        f"Stored in {text.printable(invocation.folder)}",
    ]
