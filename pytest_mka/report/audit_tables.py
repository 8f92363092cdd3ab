"""What `mka audit` prints."""

from collections.abc import Iterator, Sequence

from pytest_mka.analysis.auditing import Audit
from pytest_mka.analysis.history import AboutHistories
from pytest_mka.analysis.intervals import sample_size
from pytest_mka.analysis.power import POWER
from pytest_mka.analysis.wsr import exceeds
from pytest_mka.common import text
from pytest_mka.report import figures
from pytest_mka.report.tables import percent, table

_VISION = {
    True: "Vision matters",
    False: "No sign that vision matters",
    None: "Too few tasks to tell whether vision matters",
}


def audit_lines(audit: Audit, limit: int) -> list[str]:
    sections = [
        [text.one_line(f"Note: {note}") for note in audit.notes],
        list(_room(audit)),
        list(_tasks_needed(audit)),
        list(_vision(audit)),
        _tasks("Tasks that every run meets in full", audit.always_met_tasks, limit),
        _tasks("Tasks on which no run earns anything", audit.never_met_tasks, limit),
        _criteria("Criteria that no run meets", audit.never_met, limit)
        + ["Check their reference values, which may be wrong."] * bool(audit.never_met),
        list(_inverted(audit, limit)),
        _criteria("Criteria that every run meets", audit.always_met, limit),
    ]
    return figures.paragraphs(sections)


def _room(audit: Audit) -> Iterator[str]:
    best = audit.runs[0]
    size = sample_size(best.estimate.tasks, best.estimate.units)
    yield f"{text.count(len(audit.runs), 'run')} on {size} and {text.criteria(audit.criteria)}"
    rows = [[r.run, figures.shown(r.estimate), percent(r.all_pass)] for r in audit.runs]
    yield from table([["run", f"{audit.metric} WSR", "all-pass"], *rows], left=3)
    room = f"{audit.room * 100:.1f} points of room are left above {text.one_line(best.run)}"
    yield f"Saturated: {room}, too few to show a better model." if audit.saturated else f"{room}."


def _tasks_needed(audit: Audit) -> Iterator[str]:
    if not audit.tasks_needed:
        return
    have = audit.runs[0].estimate.units
    rows = [
        [
            f"{row.gap * 100:g} points",
            f"{row.tasks:,}",
            f"{row.simulated_power:.0%}",
            ("enough" if have >= row.tasks else f"{row.tasks - have:,} short")
            + (", but no room above the best run" if exceeds(row.gap, audit.room) else ""),
        ]
        for row in audit.tasks_needed
    ]
    yield f"Independent tasks that detect a gap {POWER:.0%} of the time:"
    yield from table([["gap", "tasks", "in simulation", f"with {have:,}"], *rows], left=4)


def _vision(audit: Audit) -> Iterator[str]:
    if not audit.vision:
        yield "Whether vision matters is unknown. Add a run of a model with --mka-no-vision."
    for effect in audit.vision:
        yield text.one_line(
            f"{_VISION[effect.matters]}: without it, {effect.b} moves by "
            f"{figures.points(effect.difference)} points (95% interval: "
            f"{figures.points_between(effect.interval)}; p: {figures.p_value(effect.p_value)})."
        )


def _tasks(title: str, tasks: Sequence[str], limit: int) -> list[str]:
    if not tasks:
        return [f"{title}: none."]
    return [figures.counted(title, len(tasks), limit), *map(text.one_line, tasks[:limit])]


def _criteria(title: str, criteria: Sequence[AboutHistories], limit: int) -> list[str]:
    if not criteria:
        return [f"{title}: none."]
    rows = [[f"{row.weight:g}", figures.named(row)] for row in criteria[:limit]]
    heading = figures.counted(title, len(criteria), limit)
    return [heading, *table([["weight", "criterion"], *rows], left=2)]


def _inverted(audit: Audit, limit: int) -> Iterator[str]:
    title = "Criteria that weaker runs meet and stronger ones miss"
    if audit.inverted is None:
        yield f"{title}: unknown, as no run is stronger than another."
    elif not audit.inverted:
        yield f"{title}: none."
    else:
        rows = [
            [f"{row.weight:g}", f"{row.weaker:.0%}", f"{row.stronger:.0%}", figures.named(row)]
            for row in audit.inverted[:limit]
        ]
        yield figures.counted(title, len(audit.inverted), limit)
        yield from table([["weight", "weaker", "stronger", "criterion"], *rows], left=4)
        separating = text.criteria(audit.separating or 0)
        yield f"For comparison, stronger runs meet {separating} that weaker ones miss."
