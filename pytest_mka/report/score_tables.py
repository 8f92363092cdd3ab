"""What `mka score` prints."""

from collections.abc import Iterator, Sequence

from pytest_mka.analysis.intervals import sample_size
from pytest_mka.analysis.jackknife import FEWEST_UNITS
from pytest_mka.analysis.repeats import Reliability
from pytest_mka.analysis.scores import Group, Score
from pytest_mka.analysis.wsr import Metric
from pytest_mka.common import text
from pytest_mka.report import caveats, figures
from pytest_mka.report.tables import UNKNOWN, percent, table


def score_lines(score: Score, limit: int) -> list[str]:
    metrics = figures.scored_metrics(score.estimates)
    sections = [list(_headline(score, metrics)), _effort(score)]
    sections += [_groups(name, groups, metrics, limit) for name, groups in score.by.items()]
    estimates = [e for groups in score.by.values() for g in groups for e in g.estimates.values()]
    if any(estimate.tasks and not estimate.interval for estimate in estimates):
        sections.append(
            [f"A group of fewer than {FEWEST_UNITS} independent tasks has no interval."]
        )
    if score.reliability:
        sections += [list(_reliability(score.reliability)), _unstable(score.reliability, limit)]
    return figures.paragraphs(sections)


def _headline(score: Score, metrics: Sequence[Metric]) -> Iterator[str]:
    overall = score.estimates["overall"]
    yield f"{text.one_line(score.run)}: {sample_size(overall.tasks, overall.units)}, 95% intervals"
    rows = [[f"{m.title()} WSR", figures.shown(score.estimates[m])] for m in metrics]
    if score.regression_pass_rate is not None:
        rows.append(["Regression pass rate", percent(score.regression_pass_rate)])
    if score.all_pass is not None:
        rows.append(["All-pass", figures.shown(score.all_pass_estimate)])
    yield from table(rows, left=2)
    for why in dict.fromkeys(score.estimates[metric].why_no_interval for metric in metrics):
        if why:
            yield f"No interval: {why}."
    yield from (f"INCOMPLETE: {note}" for note in caveats.unscored_note(score))
    yield from caveats.partial_note(score.criteria)
    yield from map(text.one_line, score.notes)
    yield from caveats.overruled_note(score.overruled)
    if len(metrics) == 1:
        yield "No scored criterion has a split. Derive one with `mka split`."


def _effort(score: Score) -> list[str]:
    if not figures.is_known(score.effort):
        return []
    return table([["", *figures.EFFORT_HEADINGS], ["a task", *figures.effort_cells(score.effort)]])


def _groups(name: str, groups: Sequence[Group], metrics: Sequence[Metric], limit: int) -> list[str]:
    title = []
    # An imported suite may have thousands of tags.
    if name == "tag" and len(groups) > limit:
        title = [figures.counted("Commonest tags", len(groups), limit)]
        groups = sorted(groups, key=lambda group: -group.estimates["overall"].tasks)[:limit]
    has_passes = any(g.all_pass_estimate and g.all_pass_estimate.tasks for g in groups)
    rows = [
        [
            text.one_line(group.name or UNKNOWN, 40),
            str(group.estimates["overall"].tasks),
            *(figures.shown(group.estimates[metric]) for metric in metrics),
            *(
                [figures.shown(passed)]
                if has_passes and (passed := group.all_pass_estimate)
                else []
            ),
        ]
        for group in groups
    ]
    headings = [name, "tasks", *metrics, *["all-pass"] * has_passes]
    return [*title, *table([headings, *rows], left=len(headings))]


def _reliability(found: Reliability) -> Iterator[str]:
    repeats = " to ".join(map(str, sorted({found.fewest_repeats, found.most_repeats})))
    yield f"Reliability over {repeats} repeats of {text.count(found.tasks, 'task')}"
    rows = [
        [
            metric,
            " ".join(map(percent, spread.by_repeat.values())) or "-",
            "-" if spread.between_repeats is None else f"{spread.between_repeats * 100:.1f}",
            f"{spread.within_task * 100:.1f}",
        ]
        for metric, spread in found.spread.items()
    ]
    yield from table([["", "each repeat", "SD, points", "SD of one task"], *rows], left=2)
    shares = ", ".join(f"{name} {percent(share)}" for name, share in found.weight)
    yield f"Weight satisfied: {shares}."
    if heavy := found.weight_5:
        yield (
            f"Of {text.criteria(heavy.criteria)} of weight 5: {percent(heavy.in_every_repeat)} "
            f"satisfied in every repeat, against {percent(heavy.in_one_repeat)} in one."
        )


def _unstable(found: Reliability, limit: int) -> list[str]:
    if not found.unstable:
        return []
    rows = [
        [f"{row.weight:g}", f"{row.satisfied}/{row.judged}", figures.named(row)]
        for row in found.unstable[:limit]
    ]
    title = figures.counted("Least stable criteria", len(found.unstable), limit)
    return [title, *table([["weight", "satisfied", "criterion"], *rows], left=3)]
