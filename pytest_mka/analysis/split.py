"""Derive the regression and climb splits from a panel of runs, and apply them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from pytest_mka.analysis.history import CriterionId, History, histories
from pytest_mka.analysis.pairing import setting
from pytest_mka.analysis.versions import grader_versions, unversioned
from pytest_mka.analysis.wsr import wsr
from pytest_mka.common import text
from pytest_mka.common.errors import MkaError
from pytest_mka.records.results import Results, Verdict
from pytest_mka.records.splits import Assignment, SplitFile
from pytest_mka.tasks.task import Task

EVERY_MODEL = Fraction(1)
TWO_THIRDS = Fraction(2, 3)
_GAPS_SHOWN = 12


class IncompletePanel(MkaError):
    """Some run lacks a verdict that the split depends on."""


def derive_splits(
    panel: Sequence[Results],
    model_share: Fraction = EVERY_MODEL,
    repeat_share: Fraction = TWO_THIRDS,
) -> SplitFile:
    """Regression is what `model_share` of the runs satisfy in `repeat_share` of their repeats."""
    runs = [histories(results.verdicts) for results in panel]
    _refuse_gaps(panel, runs)
    tasks: dict[str, dict[str, Assignment]] = defaultdict(dict)
    for task, criterion in sorted(runs[0]):
        records = [run[task, criterion] for run in runs]
        able = sum(record.satisfied >= repeat_share * record.judged for record in records)
        tasks[task][criterion] = Assignment(
            split="regression" if able >= model_share * len(runs) else "climb",
            digest=next((r.first.digest for r in records if r.first.digest), None),
        )
    return SplitFile(
        format=1,
        panel={results.run: len(_repeats(results)) for results in panel},
        model_share=str(model_share),
        repeat_share=str(repeat_share),
        tasks=tasks,
    )


def panel_notes(panel: Sequence[Results]) -> list[str]:
    """What makes a split from this panel less trustworthy."""
    notes = []
    if single := [results.run for results in panel if len(_repeats(results)) < 3]:
        notes.append(f"with fewer than 3 repeats, luck decides more: {', '.join(single)}.")
    graders = [grader for results in panel if (grader := setting(results, "grader"))]
    if any(unversioned(grader) != unversioned(graders[0]) for grader in graders):
        notes.append("the runs had different graders.")
    elif len({version for results in panel for version in grader_versions(results)}) > 1:
        notes.append("the runs had different versions of the grader.")
    return notes


def apply_splits(task: Task, splits: SplitFile) -> tuple[Task, list[str]]:
    """The task with the file's splits in place of its own, and the ids of its stale criteria.

    A criterion that was edited or added since is stale, and has no split. A task that the file
    does not know keeps its rubric's labels.
    """
    if task.id not in splits.tasks:
        return task, []
    criteria = tuple(
        replace(criterion, split=splits.split_of(task.id, criterion.id, criterion.digest))
        for criterion in task.criteria
    )
    return replace(task, criteria=criteria), [c.id for c in criteria if c.split is None]


def resplit(results: Results, splits: SplitFile) -> tuple[Results, list[CriterionId]]:
    """As `apply_splits`, for a run that is already stored."""
    verdicts = tuple(
        v.model_copy(update={"split": splits.split_of(v.task, v.criterion, v.digest)})
        if v.task in splits.tasks
        else v
        for v in results.verdicts
    )
    stale = {(v.task, v.criterion) for v in verdicts if v.task in splits.tasks and not v.split}
    return results.model_copy(update={"verdicts": verdicts, "wsr": wsr(verdicts)}), sorted(stale)


def _refuse_gaps(panel: Sequence[Results], runs: Sequence[Mapping[CriterionId, History]]) -> None:
    rubrics: dict[str, set[str]] = defaultdict(set)
    for results in panel:
        for verdict in results.verdicts:
            rubrics[verdict.task].add(verdict.criterion)
    if not rubrics:
        raise IncompletePanel("the panel has no verdicts. Name runs that have been graded.")
    gaps = [gap for results in panel for gap in _gaps(results, rubrics)]
    gaps += _never_selected(panel, rubrics)
    gaps += _edits([v for run in runs for history in run.values() for v in history.verdicts])
    if gaps:
        more = [f"and {len(gaps) - _GAPS_SHOWN:,} more"] if len(gaps) > _GAPS_SHOWN else []
        raise IncompletePanel(
            "the panel is incomplete, and an unjudged criterion is not a miss:\n"
            + "".join(f"  {text.one_line(gap)}\n" for gap in [*gaps[:_GAPS_SHOWN], *more])
            + "Run pytest again for these runs. Only what is missing is paid for."
        )


def _repeats(results: Results) -> list[int]:
    return sorted({verdict.repeat for verdict in results.verdicts})


def _gaps(results: Results, rubrics: Mapping[str, set[str]]) -> Iterator[str]:
    judged = defaultdict(set)
    for verdict in results.verdicts:
        if verdict.met is not None:
            judged[verdict.task, verdict.repeat].add(verdict.criterion)
    repeats = _repeats(results) or [1]
    for task, criteria in sorted(rubrics.items()):
        for repeat in repeats:
            if missing := sorted(criteria - judged[task, repeat]):
                more = f" and {len(missing) - 3:,} more" if len(missing) > 3 else ""
                listed = ", ".join(missing[:3]) + more
                yield f"{results.run}: {task}, repeat {repeat}: no verdict on {listed}"


def _never_selected(panel: Sequence[Results], rubrics: Mapping[str, set[str]]) -> Iterator[str]:
    sizes = {task.id: task.criteria or 0 for results in panel for task in results.tasks}
    for task, criteria in sorted(rubrics.items()):
        if (missing := sizes.get(task, 0) - len(criteria)) > 0:
            yield f"every run: {task}: {text.criteria(missing)} never selected"


def _edits(verdicts: Sequence[Verdict]) -> Iterator[str]:
    wordings = {(v.task, v.criterion, v.digest) for v in verdicts if v.digest}
    versions = Counter((task, criterion) for task, criterion, _ in wordings)
    for (task, criterion), number in sorted(versions.items()):
        if number > 1:
            yield f"{task}: {criterion} was edited between the runs"
