"""The vision ablation: what a run loses when its agent cannot view images."""

from statistics import fmean
from typing import Any

from pytest_mka.analysis.changes import Difference, Flip, differences, flips
from pytest_mka.analysis.effort import Effort, mean_effort
from pytest_mka.analysis.pairing import Pairing, Side, setting
from pytest_mka.analysis.repeats import repeat_wsrs
from pytest_mka.analysis.wsr import exceeds
from pytest_mka.records.results import Results
from pytest_mka.records.spend import Record

FEWEST_REPEATS = 3
_VIEWER = "view_image"


class LostTask(Record):
    task: str
    with_vision: float
    without_vision: float
    due_to_vision: bool
    """Each of three or more repeats without vision scored below each of three or more with it."""


class LostCriterion(Flip):
    """Run a is the one without vision."""

    due_to_vision: bool
    """Satisfied in all of three or more repeats with vision, and in none of as many without."""


class Ablation(Record):
    with_vision: str
    without_vision: str
    changes: list[Difference]
    """Without vision minus with it."""
    effort_with: Effort
    effort_without: Effort
    turns_change: float | None
    """As a fraction of the figure with vision."""
    output_tokens_change: float | None
    lost_tasks: list[LostTask]
    lost_criteria: list[LostCriterion]
    gained_criteria: int
    gained_in_every_repeat: int
    """A yardstick: chance alone loses about as many as it gains."""


def ablation(with_vision: Results, without_vision: Results) -> Ablation:
    pairing = Pairing(Side(without_vision), Side(with_vision))
    sighted, blind = (mean_effort(run, pairing.tasks) for run in (with_vision, without_vision))
    flipped = flips(pairing)
    gained = [flip for flip in flipped if not _is_loss(flip)]
    return Ablation(
        with_vision=with_vision.run,
        without_vision=without_vision.run,
        changes=differences(pairing),
        effort_with=sighted,
        effort_without=blind,
        turns_change=_growth(sighted.turns, blind.turns),
        output_tokens_change=_growth(sighted.output_tokens, blind.output_tokens),
        lost_tasks=_lost_tasks(pairing),
        lost_criteria=[
            LostCriterion(**dict(flip), due_to_vision=_is_unanimous(flip))
            for flip in filter(_is_loss, flipped)
        ],
        gained_criteria=len(gained),
        gained_in_every_repeat=sum(map(_is_unanimous, gained)),
    )


def is_blind_twin(candidate: Results, of: Results) -> bool:
    """Whether it is the same agent less the viewer. Results with no settings go by their names."""
    blind, sighted = setting(candidate, "agent.tools"), setting(of, "agent.tools")
    if not isinstance(blind, list) or not isinstance(sighted, list):
        return candidate.run == f"{of.run}-no-vision"
    lacks_viewer = _VIEWER in sighted and blind == [tool for tool in sighted if tool != _VIEWER]
    return lacks_viewer and _besides_tools(candidate) == _besides_tools(of)


def _besides_tools(results: Results) -> dict[str, Any]:
    agent = setting(results, "agent")
    return {name: value for name, value in agent.items() if name not in ("tools", "instructions")}


def _growth(before: float | None, after: float | None) -> float | None:
    return after / before - 1 if before and after is not None else None


def _is_loss(flip: Flip) -> bool:
    return flip.satisfied_a / flip.judged_a < flip.satisfied_b / flip.judged_b


def _is_unanimous(flip: Flip) -> bool:
    sides = ((flip.satisfied_a, flip.judged_a), (flip.satisfied_b, flip.judged_b))
    return all(judged >= FEWEST_REPEATS and count in (0, judged) for count, judged in sides)


def _lost_tasks(pairing: Pairing) -> list[LostTask]:
    blind, sighted = (repeat_wsrs(v, "overall") for v in (pairing.verdicts_a, pairing.verdicts_b))
    rows = []
    for task in sorted(blind.keys() & sighted.keys()):
        without, seeing = blind[task].values(), sighted[task].values()
        if exceeds(fmean(seeing), fmean(without)):
            is_repeated = min(len(without), len(seeing)) >= FEWEST_REPEATS
            rows.append(
                LostTask(
                    task=task,
                    with_vision=fmean(seeing),
                    without_vision=fmean(without),
                    due_to_vision=is_repeated and exceeds(min(seeing), max(without)),
                )
            )
    return sorted(rows, key=lambda row: row.without_vision - row.with_vision)
