"""The summary at the end of a run. It fits one screen however large the suite is."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pytest_mka import text
from pytest_mka.analysis.wsr import METRICS, Metric, mean_wsr, unscored_attempts
from pytest_mka.report.tables import UNKNOWN, dollars, percent, table, tokens
from pytest_mka.results import Results, Verdict
from pytest_mka.spend import Spend

_DOMAINS = 10
_UNMET = 5
_FLAGS = 2


@dataclass(frozen=True)
class Invocation:
    """What the summary says beyond the results."""

    reused_verdicts: int
    paid: float | None
    folder: str


def summary_lines(results: Results, invocation: Invocation, width: int) -> list[str]:
    has_splits = any(verdict.split for verdict in results.verdicts)
    metrics: Sequence[Metric] = METRICS if has_splits else ["overall"]
    sections = [
        [_headline(results, metrics), *_caveats(results, width)],
        _domains(results, metrics),
        _unmet(results, width),
        [*_spending(results), *_reuse(results, invocation)],
    ]
    return [line for section in sections if section for line in ("", *section)][1:]


def _headline(results: Results, metrics: Sequence[Metric]) -> str:
    scores = (f"{m.title()} WSR {percent(mean_wsr(results.verdicts, m))}" for m in metrics)
    return "   ".join(scores)


def _caveats(results: Results, width: int) -> Iterator[str]:
    statuses = Counter(verdict.status for verdict in results.verdicts)
    if unscored := unscored_attempts(results.verdicts):
        why = _nonzero({"errored": statuses["error"], "unfinished": statuses["unfinished"]})
        attempts = text.count(len(unscored), "attempt has", "attempts have")
        yield f"INCOMPLETE: {attempts} no score (criteria: {why}). Run again to retry."
    if (coverage := results.criteria) and coverage.judged < coverage.total:
        left_out = {
            "deselected": coverage.total - len(results.verdicts),
            "skipped": statuses["skipped"],
            "unjudged": statuses["error"] + statuses["unfinished"],
        }
        judged = f"{coverage.judged:,} of {text.criteria(coverage.total)}"
        yield f"Partial score: {judged} ({_nonzero(left_out)})."
    if not any(verdict.split for verdict in results.verdicts):
        yield "No criterion has a split. Label them in the rubric, or derive one with `mka split`."
    endings = Counter(attempt.ending for attempt in results.attempts if attempt.ending)
    del endings["finished"]
    if endings:
        yield f"Graded as the agent left them: {_nonzero(endings)}."
    flags = [f"{attempt.task}: {flag}" for attempt in results.attempts for flag in attempt.flags]
    flags += [f"{v.task} [{v.criterion}]: {flag}" for v in results.verdicts for flag in v.flags]
    for flag in flags[:_FLAGS]:
        yield text.one_line(f"Flagged: {flag}", width)
    if len(flags) > _FLAGS:
        yield f"{text.count(len(flags) - _FLAGS, 'more flag')} in the results."


def _nonzero(counts: dict[str, int]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.items() if number)


def _domains(results: Results, metrics: Sequence[Metric]) -> list[str]:
    domain_of = {task.id: task.domain for task in results.tasks}
    by_domain = defaultdict(list)
    for verdict in results.verdicts:
        by_domain[domain_of.get(verdict.task) or UNKNOWN].append(verdict)
    groups = sorted(by_domain.items())
    if len(groups) > _DOMAINS:
        rest = groups[_DOMAINS - 1 :]
        others = (f"{len(rest)} others", [verdict for _, group in rest for verdict in group])
        groups = [*groups[: _DOMAINS - 1], others]
    rows = [
        [
            text.one_line(name, 40),
            str(len({verdict.task for verdict in verdicts})),
            *(percent(mean_wsr(verdicts, metric)) for metric in metrics),
        ]
        for name, verdicts in groups
    ]
    return table([["domain", "tasks", *metrics], *rows])


def _unmet(results: Results, width: int) -> list[str]:
    misses: dict[tuple[str, str], list[Verdict]] = defaultdict(list)
    for verdict in results.verdicts:
        if verdict.satisfied is False:
            misses[verdict.task, verdict.criterion].append(verdict)
    heaviest = sorted(misses.values(), key=lambda m: (-abs(m[0].weight), -len(m)))[:_UNMET]
    lines = [
        f"{miss.weight:>3g}  "
        + text.one_line(f"{miss.task} [{miss.criterion}] {miss.text or ''}", width - 6)
        for miss, *_ in heaviest
    ]
    return [f"Heaviest unmet criteria ({len(lines)} of {len(misses):,}):", *lines] if lines else []


def _spending(results: Results) -> list[str]:
    if not results.attempts:
        return []
    rows = [["", "turns", "time", "tokens in", "cached", "tokens out", "cost"]]
    rows.append(["agent", *_spent(Spend.total(results.attempts))])
    if graders := [attempt.grader for attempt in results.attempts if attempt.grader]:
        rows.append(["grader", *_spent(Spend.total(graders))])
    return table(rows)


def _spent(spend: Spend) -> list[str]:
    used = spend.tokens
    return [
        UNKNOWN if spend.turns is None else f"{spend.turns:,}",
        UNKNOWN if spend.seconds is None else text.duration(spend.seconds),
        tokens(used.prompt) if used else UNKNOWN,
        percent(used.cache_read / used.prompt if used and used.prompt else None),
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
