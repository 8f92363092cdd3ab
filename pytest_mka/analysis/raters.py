"""A grader against people, or against another grader."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pytest_mka.analysis.comparison import NotComparable
from pytest_mka.analysis.history import AboutCriterion, about
from pytest_mka.analysis.intervals import Families, families
from pytest_mka.analysis.kappa import KappaStats, among, between_two, kappa_stats
from pytest_mka.analysis.labels import (
    is_graded,
    item_keys,
    item_of,
    overrulings_as_labels,
    without_overrulings,
    work_marks,
)
from pytest_mka.analysis.pairing import asks_the_same, setting
from pytest_mka.analysis.versions import unversioned
from pytest_mka.common import text
from pytest_mka.common.errors import MkaError
from pytest_mka.records.labels import ItemId, Label
from pytest_mka.records.results import Results, Verdict

Fault = Literal["false pass", "false fail"]
LeftOut = Literal["ties", "blank", "unjudged", "unknown", "changed", "checks"]
LEFT_OUT: dict[LeftOut, str] = {
    "ties": "tied",
    "blank": "left blank",
    "unjudged": "without a verdict",
    "unknown": "not in the run",
    "changed": "about another submission or wording",
    "checks": "not decided by a model",
}


class Tally(KappaStats):
    """The grader against the raters' majority. A pass is a satisfied criterion."""

    false_passes: int
    false_pass_rate: float | None
    """Of the items that the raters fail."""
    false_fails: int
    false_fail_rate: float | None
    """Of the items that the raters pass."""
    among_raters: KappaStats | None
    """Over the items with two or more raters, ties included."""


class WeightTally(Tally):
    weight: int | float


class Disagreement(AboutCriterion):
    repeat: int
    kind: Fault
    met: bool
    """The grader's verdict."""
    reason: str | None
    raters: dict[str, bool]
    rater_notes: dict[str, str]


class Agreement(Tally):
    run: str
    raters: list[str]
    left_out: dict[LeftOut, int]
    by_weight: list[WeightTally]
    disagreements: list[Disagreement]
    """The heaviest first."""
    notes: list[str]


@dataclass(frozen=True)
class _Item:
    verdict: Verdict
    labels: Sequence[Label]

    @property
    def answers(self) -> list[bool]:
        return [bool(label.met) for label in self.labels]

    @property
    def majority(self) -> bool | None:
        lead = 2 * sum(self.answers) - len(self.answers)
        return lead > 0 if lead else None

    @property
    def fault(self) -> Fault | None:
        if self.majority in (None, self.verdict.met):
            return None
        return "false pass" if self.verdict.satisfied else "false fail"


def agreement(results: Results, labels: Iterable[Label] = ()) -> Agreement:
    """Against the majority of each item's raters. Ties are left out and counted.

    An overruling is its author's label, and replaces any other of theirs on that item.
    """
    overrulings, results = overrulings_as_labels(results), without_overrulings(results)
    replaced = {(label.item, label.rater) for label in overrulings}
    given = [label for label in labels if (label.item, label.rater) not in replaced] + overrulings
    verdicts, keys = {item_of(v): v for v in results.verdicts}, item_keys(results)
    items, left_out = [], Counter[LeftOut]()
    for item, answered in _answers(given).items():
        current = [label for label in answered if label.key in (None, keys.get(item))]
        if not answered:
            left_out["blank"] += 1
        elif item not in verdicts:
            left_out["unknown"] += 1
        elif not current:
            left_out["changed"] += 1
        elif verdicts[item].met is None:
            left_out["unjudged"] += 1
        else:
            items.append(_Item(verdicts[item], current))
    notes = list(_notes(results, given, items))
    if overrulings:
        notes.append(
            f"Included as labels: {text.count(len(overrulings), 'overruling')}. People overrule "
            "where they disagree, which lowers the agreement that a random sample would show."
        )
    return _summed_up(results, items, left_out, notes)


def grader_agreement(results: Results, other: Results) -> Agreement:
    """With the other grader in the raters' place, on what both models judged of the same work."""
    agents = [unversioned(setting(each, "agent")) for each in (results, other)]
    if None not in agents and agents[0] != agents[1]:
        raise NotComparable(
            f"{results.run} and {other.run} are the work of different agents. Grade one run again "
            "with another --mka-grader, and name each set of verdicts as RUN@GRADER."
        )
    results, other = without_overrulings(results), without_overrulings(other)
    verdicts = {item_of(verdict): verdict for verdict in results.verdicts}
    marks, other_marks = work_marks(results), work_marks(other)
    redone = {key for key in marks.keys() & other_marks.keys() if marks[key] != other_marks[key]}
    items, left_out = [], Counter[LeftOut]()
    for theirs in other.verdicts:
        if (ours := verdicts.get(item_of(theirs))) is None:
            left_out["unknown"] += 1
        elif (ours.task, ours.repeat) in redone or not asks_the_same(ours, theirs):
            left_out["changed"] += 1
        elif None in (ours.met, theirs.met):
            left_out["unjudged"] += 1
        elif not (is_graded(ours) and is_graded(theirs)):
            left_out["checks"] += 1
        else:
            label = Label(ours.task, ours.criterion, other.run, theirs.met, note=theirs.reason)
            items.append(_Item(ours, [label]))
    return _summed_up(results, items, left_out, [])


def describe_left_out(counts: dict[LeftOut, int]) -> str:
    return text.counts({LEFT_OUT[why]: number for why, number in counts.items()})


def _answers(labels: Iterable[Label]) -> dict[ItemId, list[Label]]:
    """One label for each rater who answered."""
    by_rater: dict[ItemId, dict[str, Label]] = defaultdict(dict)
    for label in labels:
        raters = by_rater[label.item]
        if label.met is not None and raters.setdefault(label.rater, label).met != label.met:
            raise MkaError(
                f"{label.rater} gave {label.task} [{label.criterion}] both yes and no. "
                "Keep one, or tell them apart by `rater` or `repeat`."
            )
    return {item: list(raters.values()) for item, raters in by_rater.items()}


def _notes(results: Results, labels: Sequence[Label], items: Sequence[_Item]) -> Iterator[str]:
    known = {item_of(verdict) for verdict in results.verdicts}
    if stray := next((a for a in labels if a.met is not None and a.item not in known), None):
        task, repeat, criterion = stray.item
        yield f"The first label that is not in the run: {task} [{criterion}], repeat {repeat}."
    if any(repeat > 1 for _, repeat, _ in known) and any(a.repeat is None for a in labels):
        yield "The run has several repeats. Labels with no `repeat` were taken to be of the first."
    if checked := sum(not is_graded(item.verdict) for item in items):
        yield f"Included: {text.count(checked, 'verdict')} that a check or a rule decided."


def _summed_up(
    results: Results, items: Sequence[_Item], left_out: Counter[LeftOut], notes: list[str]
) -> Agreement:
    left_out["ties"] = sum(item.majority is None for item in items)
    counts = {why: left_out[why] for why in LEFT_OUT}
    if left_out["ties"] == len(items):
        found = describe_left_out(counts) or "there are none"
        problem = f"no label can be compared with a verdict of {results.run} ({found})."
        raise NotComparable(" ".join([problem, *notes, "Check the run and the `met` column."]))
    family_of = families(results)
    by_weight = defaultdict(list)
    for item in items:
        by_weight[item.verdict.weight].append(item)
    disagreements = [_disagreement(item, item.fault) for item in items if item.fault]
    return Agreement(
        **_tally(items, family_of),
        run=results.run,
        raters=sorted({label.rater for item in items for label in item.labels}),
        left_out=counts,
        by_weight=[
            WeightTally(weight=weight, **_tally(by_weight[weight], family_of))
            for weight in sorted(by_weight, reverse=True)
        ],
        disagreements=sorted(
            disagreements, key=lambda d: (-abs(d.weight), d.task, d.criterion, d.repeat)
        ),
        notes=notes,
    )


def _tally(items: Sequence[_Item], family_of: Families) -> dict[str, Any]:
    decided = [item for item in items if item.majority is not None]
    pairs = [between_two(i.verdict.task, bool(i.verdict.met), bool(i.majority)) for i in decided]
    shared = [among(item.verdict.task, item.answers) for item in items if len(item.labels) > 1]
    faults = Counter(item.fault for item in decided)
    passed = sum(item.majority != (item.verdict.weight < 0) for item in decided)
    failed = len(decided) - passed
    return dict(kappa_stats(pairs, family_of)) | {
        "false_passes": faults["false pass"],
        "false_pass_rate": faults["false pass"] / failed if failed else None,
        "false_fails": faults["false fail"],
        "false_fail_rate": faults["false fail"] / passed if passed else None,
        "among_raters": kappa_stats(shared, family_of) if shared else None,
    }


def _disagreement(item: _Item, kind: Fault) -> Disagreement:
    labels = sorted(item.labels, key=lambda label: label.rater)
    return Disagreement(
        **about(item.verdict),
        repeat=item.verdict.repeat,
        kind=kind,
        met=bool(item.verdict.met),
        reason=item.verdict.reason,
        raters={label.rater: bool(label.met) for label in labels},
        rater_notes={label.rater: label.note for label in labels if label.note},
    )
