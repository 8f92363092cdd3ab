"""Group what a run left unmet, by what it costs the score."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from math import fsum

from pytest_mka.analysis.labels import item_of
from pytest_mka.analysis.wsr import attempt_wsr, scored_attempts
from pytest_mka.records.labels import ItemId
from pytest_mka.records.results import UNREADABLE, Results, Verdict
from pytest_mka.records.spend import Record
from pytest_mka.report.misses import heaviest_misses

NONE = "(none)"


class Group(Record):
    name: str
    unmet: int
    """Verdicts that are unsatisfied, errored or unfinished."""
    of: int | None
    """All of the group's verdicts. A cause has no others."""
    tasks: int
    lost: float | None
    """The fraction of Overall WSR. None if none of them is in an attempt with a score."""


def is_unmet(row: Verdict) -> bool:
    return row.status != "skipped" and not row.satisfied


def cause(row: Verdict) -> str:
    if row.status == "unfinished":
        return "unfinished"
    if row.status == "error":
        return "the grader could not decide" if row.judge == "grader" else "an error, not a verdict"
    if row.overruled:
        return "a person overruled the judge"
    if UNREADABLE in row.flags:
        return "our renderer could not read the work"
    if row.judge == "rule":
        return (row.reason or "a rule").rstrip(".").lower()
    if row.weight < 0:
        return "a penalty applies"
    return "a check failed" if row.judge == "check" else "the grader found it unmet"


def losses(results: Results) -> dict[ItemId, float]:
    """What each unsatisfied verdict takes from Overall WSR. They sum to all that it lacks."""
    scored = {
        attempt: (rows, wsr)
        for attempt, rows in scored_attempts(results.verdicts).items()
        if (wsr := attempt_wsr(rows)) is not None
    }
    repeats, found = Counter(task for task, _ in scored), dict[ItemId, float]()
    for (task, _), (rows, wsr) in scored.items():
        missed = [row for row in rows if not row.satisfied]
        # In proportion, since penalties take an attempt no lower than zero.
        weight = fsum(abs(row.weight) for row in missed) or 1
        share = (1 - wsr) / repeats[task] / len(repeats)
        found |= {item_of(row): share * abs(row.weight) / weight for row in missed}
    return found


def groups(results: Results, rows: Iterable[Verdict]) -> dict[str, list[Group]]:
    """Of these verdicts of the run. One with several tags or targets counts in each."""
    endings = {(a.task, a.repeat): a.ending or "unfinished" for a in results.attempts}
    counted, lost = [row for row in rows if row.status != "skipped"], losses(results)
    by_cause = _grouped(filter(is_unmet, counted), lambda row: [cause(row)], lost)
    return {
        "cause": [group.model_copy(update={"of": None}) for group in by_cause],
        "tag": _grouped(counted, lambda row: row.tags or [NONE], lost),
        "target": _grouped(counted, lambda row: row.target or [NONE], lost),
        "ending": _grouped(counted, lambda v: [endings.get((v.task, v.repeat), NONE)], lost),
    }


def _grouped(
    rows: Iterable[Verdict],
    names: Callable[[Verdict], Iterable[str]],
    lost: Mapping[ItemId, float],
) -> list[Group]:
    members, found = defaultdict(list), []
    for row in rows:
        for name in set(names(row)):
            members[name].append(row)
    for name, listed in members.items():
        if unmet := list(filter(is_unmet, listed)):
            known = [lost[item] for item in map(item_of, unmet) if item in lost]
            found.append(
                Group(
                    name=name,
                    unmet=len(unmet),
                    of=len(listed),
                    tasks=len({row.task for row in unmet}),
                    lost=fsum(known) if known else None,
                )
            )
    return sorted(found, key=lambda g: (g.name == NONE, -(g.lost or 0), -g.unmet, g.name))


def in_order(results: Results, rows: Iterable[Verdict]) -> list[Verdict]:
    """Misses are in the report's order. Before them comes the first of each kind of error, which
    fails every gate, and after them its repetitions."""
    ranks = {(row.task, row.criterion): at for at, row in enumerate(heaviest_misses(results))}
    first: dict[str | None, Verdict] = {}

    def place(row: Verdict) -> int:
        if row.met is not None:
            return ranks[row.task, row.criterion]
        return -1 if first.setdefault(row.reason, row) is row else len(ranks)

    return sorted(rows, key=place)
