"""The front page of a report on several runs."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pytest_mka.analysis.changes import Flip, flips
from pytest_mka.analysis.comparison import Comparison, NotComparable, compare
from pytest_mka.analysis.effort import Effort
from pytest_mka.analysis.pairing import Pairing, Side
from pytest_mka.analysis.vision import FEWEST_REPEATS
from pytest_mka.records.spend import known_sum
from pytest_mka.report import figures
from pytest_mka.report.html.runs import Run
from pytest_mka.report.html.scatter import Entry, Scatter, scatter
from pytest_mka.report.tables import tokens

_Spent = Callable[[Effort], float | None]


def comparison(runs: Sequence[Run]) -> tuple[str, dict[str, Any]]:
    """A template's name, and its values."""
    try:
        found = compare([run.results for run in runs])
    except NotComparable as error:
        return "apart", {"problem": str(error)}
    named = {run.name: run for run in runs}
    ranked = [named[standing.run] for standing in found.leaderboard]
    return "comparison", {
        "found": found,
        "named": named,
        "ranked": ranked,
        "metrics": figures.scored_metrics(*(s.estimates for s in found.leaderboard)),
        "rivals": {run.name: _rivals(found, run.name) for run in runs},
        "charts": list(_charts(found)),
        "flips": [(other, _flips(ranked[0], other)) for other in ranked[1:]],
        "tasks": sorted({task for run in runs for task in run.tasks}),
        "fewest_repeats": FEWEST_REPEATS,
    }


def _rivals(found: Comparison, name: str) -> dict[str, list[str]]:
    """The other runs, by what the test of the headline metric says of this one against them."""
    rivals: dict[str, list[str]] = {"Ahead of": [], "Not told apart from": [], "Behind": []}
    for pair in found.pairs:
        if pair.metric == found.headline and name in (pair.a, pair.b):
            is_ahead = (pair.difference > 0) == (pair.a == name)
            significant = "Ahead of" if is_ahead else "Behind"
            other = pair.b if pair.a == name else pair.a
            rivals[significant if pair.significant else "Not told apart from"].append(other)
    return {relation: names for relation, names in rivals.items() if names}


def _flips(leader: Run, other: Run) -> list[Flip]:
    return flips(Pairing(Side(leader.results), Side(other.results)))


def _round_tokens(number: float) -> str:
    return re.sub(r"\.0+(?=[kM])", "", tokens(number))


def _charts(found: Comparison) -> Iterator[tuple[str, Scatter | None, list[str]]]:
    """What is spent, its chart, and the runs for which it is unknown."""
    measures: list[tuple[str, _Spent, Callable[[float], str]]] = [
        ("cost", lambda effort: effort.cost_usd, lambda amount: f"${amount:,g}"),
        ("tokens", lambda e: known_sum([e.input_tokens, e.output_tokens]), _round_tokens),
    ]
    for name, read, shown in measures:
        entries, unknown = [], []
        for standing in found.leaderboard:
            spent, estimate = read(standing.effort), standing.estimates[found.headline]
            if spent is None or estimate.value is None:
                unknown.append(standing.run)
            else:
                entries.append(Entry(standing.run, spent, estimate.value, estimate))
        yield name, scatter(entries, shown) if entries else None, unknown
