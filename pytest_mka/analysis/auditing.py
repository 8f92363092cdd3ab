"""What a suite can show, judged by the runs that were made on it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from pytest_mka.analysis.changes import Difference, differences
from pytest_mka.analysis.comparison import NotComparable, comparability_notes
from pytest_mka.analysis.history import AboutHistories
from pytest_mka.analysis.intervals import Estimate, estimate_mean
from pytest_mka.analysis.jackknife import FEWEST_UNITS
from pytest_mka.analysis.pairing import Pairing, Side
from pytest_mka.analysis.panel import Panel
from pytest_mka.analysis.power import TasksNeeded, tasks_needed
from pytest_mka.analysis.saturation import is_reference, is_saturated
from pytest_mka.analysis.significance import ALPHA
from pytest_mka.analysis.vision import is_blind_twin
from pytest_mka.analysis.wsr import METRICS, Metric, exceeds, mean_wsr, reaches
from pytest_mka.common import text
from pytest_mka.records.results import Results
from pytest_mka.records.spend import Record

FEWEST_RUNS = 3
_GAPS = (0.02, 0.05, 0.1)
_CLEARLY_MORE = 0.5
_NEGLIGIBLE = 0.02


class Ranked(Record):
    run: str
    estimate: Estimate
    all_pass: float | None
    """Over all of the run's own tasks."""


class NeverMet(AboutHistories):
    reason_for_miss: str | None
    """In the best run."""


class Inverted(AboutHistories):
    stronger: float
    """How often the stronger half of the runs satisfy it."""
    weaker: float


class VisionEffect(Difference):
    """Run a is the one without vision."""

    matters: bool | None
    """None if the loss is neither significant nor negligible."""


class Audit(Record):
    metric: Metric
    criteria: int
    """Those that every run was scored on. The audit is of these alone."""
    runs: list[Ranked]
    """The best first."""
    room: float
    saturated: bool
    too_few_runs: bool
    always_met: list[AboutHistories]
    never_met: list[NeverMet]
    always_met_tasks: list[str]
    """Every attempt satisfies every criterion."""
    never_met_tasks: list[str]
    """No attempt meets any criterion that earns weight."""
    inverted: list[Inverted] | None
    """None unless some runs are stronger than others."""
    separating: int | None
    """How many criteria go the right way as clearly. Chance would give as many as are inverted."""
    vision: list[VisionEffect]
    tasks_needed: list[TasksNeeded] | None
    notes: list[str]


def audit(runs: Sequence[Results]) -> Audit:
    if not runs or len({run.run for run in runs}) < len(runs):
        raise NotComparable("an audit needs one or more runs, each with its own name.")
    panel = Panel(runs)
    best, scatter = panel.ranking[0], panel.scatter()
    criteria = dict(sorted(panel.criteria.items(), key=lambda row: (-abs(row[1].weight), row[0])))
    shares = {key: panel.satisfaction(key, panel.ranking) for key in criteria}
    tasks = {task for task, _ in criteria}
    missed = {task for (task, _), share in shares.items() if share < 1}
    earned = {key[0] for key, share in shares.items() if share and criteria[key].weight > 0}
    sides = {run.run: Side(run) for run in runs}
    pairings = [Pairing(sides[best], sides[name]) for name in panel.ranking[1:]]
    inverted, separating = _inversions(panel)
    return Audit(
        metric=panel.metric,
        criteria=len(criteria),
        runs=[
            Ranked(
                run=name,
                estimate=estimate_mean(panel.scores[name], panel.family_of),
                all_pass=sides[name].all_pass.estimate().value,
            )
            for name in panel.ranking
        ],
        room=1 - panel.wsrs[best],
        saturated=is_saturated({m: mean_wsr(panel.verdicts[best], m) for m in METRICS}),
        too_few_runs=len(runs) < FEWEST_RUNS,
        always_met=[AboutHistories(**panel.about(key)) for key in shares if shares[key] == 1],
        never_met=[
            NeverMet(**panel.about(key), reason_for_miss=panel.histories[best][key].reason_for_miss)
            for key in criteria
            if not shares[key]
        ],
        always_met_tasks=sorted(tasks - missed),
        never_met_tasks=sorted(missed - earned),
        inverted=inverted,
        separating=separating,
        vision=list(_vision(sides.values(), panel.metric)),
        tasks_needed=[tasks_needed(scatter, g, panel.grain()) for g in _GAPS] if scatter else None,
        notes=[
            *comparability_notes(list(sides.values()), pairings),
            *_limits(runs, panel, has_scatter=bool(scatter)),
        ],
    )


def _inversions(panel: Panel) -> tuple[list[Inverted], int] | tuple[None, None]:
    stronger, weaker = panel.halves()
    if not (stronger and weaker):
        return None, None
    inverted, separating = [], 0
    for key in panel.criteria:
        strong, weak = panel.satisfaction(key, stronger), panel.satisfaction(key, weaker)
        separating += exceeds(strong - weak, _CLEARLY_MORE)
        if exceeds(weak - strong, _CLEARLY_MORE):
            inverted.append(Inverted(**panel.about(key), stronger=strong, weaker=weak))
    return sorted(inverted, key=lambda i: (i.stronger - i.weaker, -abs(i.weight))), separating


def _vision(sides: Iterable[Side], metric: Metric) -> Iterator[VisionEffect]:
    for sighted, blind in permutations(sides, 2):
        if is_blind_twin(blind.results, of=sighted.results):
            for change in differences(Pairing(blind, sighted)):
                if change.metric == metric:
                    yield VisionEffect(**dict(change), matters=_matters(change))


def _matters(change: Difference) -> bool | None:
    if not reaches(-change.difference, _NEGLIGIBLE):
        return False
    return True if change.p_value <= ALPHA else None


def _limits(runs: Sequence[Results], panel: Panel, *, has_scatter: bool) -> Iterator[str]:
    if len(runs) < FEWEST_RUNS:
        yield (
            "Too few runs to tell a faulty criterion from a hard one, or from chance. That takes "
            f"{FEWEST_RUNS} models of different strength, and you named {len(runs)}."
        )
    if panel.left_out:
        yield f"Left out: {text.criteria(panel.left_out)} edited, or not scored in every run."
    for run in filter(is_reference, runs):
        yield f"{run.run} hands in the tasks' own answers, so its score says nothing about models."
    if not has_scatter:
        yield (
            "Too few runs or tasks to tell how many tasks would detect a gap. That takes two runs "
            f"or repeats whose scores differ, on {FEWEST_UNITS} independent tasks or more."
        )
    elif len(runs) == 1:
        yield "The tasks needed are from one run's repeats. Two models differ more, and need more."
