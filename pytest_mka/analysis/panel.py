"""Several runs, on the criteria that all of them were scored on."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from pytest_mka.analysis.comparison import NotComparable
from pytest_mka.analysis.history import CriterionId, History, about_histories, histories
from pytest_mka.analysis.intervals import families, in_units
from pytest_mka.analysis.jackknife import FEWEST_UNITS
from pytest_mka.analysis.pairing import asks_the_same, on_terms
from pytest_mka.analysis.repeats import repeat_wsrs
from pytest_mka.analysis.wsr import Metric, exceeds, in_metric, scored_attempts, task_wsrs
from pytest_mka.records.results import Results, Verdict


class Panel:
    """The first run's weights and splits apply to all."""

    def __init__(self, runs: Sequence[Results]) -> None:
        judged = {
            run.run: histories(v for rows in scored_attempts(run.verdicts).values() for v in rows)
            for run in runs
        }
        self.criteria: dict[CriterionId, Verdict] = {
            key: history.first
            for key, history in judged[runs[0].run].items()
            if all(key in o and asks_the_same(history.first, o[key].first) for o in judged.values())
        }
        if not any(verdict.weight > 0 for verdict in self.criteria.values()):
            raise NotComparable(
                "no criterion was scored in every one of these runs. Run them on the same suite."
            )
        named = {(verdict.task, verdict.criterion) for run in runs for verdict in run.verdicts}
        self.left_out = len(named) - len(self.criteria)
        self.histories: Mapping[str, Mapping[CriterionId, History]] = judged
        self.verdicts = {name: list(self._aligned(each)) for name, each in judged.items()}
        self.family_of = families(*runs)
        has_climb = any(v.split == "climb" and v.weight > 0 for v in self.criteria.values())
        self.metric: Metric = "climb" if has_climb else "overall"
        self.scores = {name: task_wsrs(rows, self.metric) for name, rows in self.verdicts.items()}
        self.wsrs = {name: fmean(scores.values()) for name, scores in self.scores.items()}
        self.ranking = sorted(self.wsrs, key=lambda name: -self.wsrs[name])
        """The best first."""

    def satisfaction(self, key: CriterionId, runs: Sequence[str]) -> float:
        """The mean over these runs of the share of repeats that satisfy the criterion."""
        found = (self.histories[name][key] for name in runs)
        return fmean(history.satisfied / history.judged for history in found)

    def about(self, key: CriterionId) -> dict[str, Any]:
        return about_histories(*(of_run[key] for of_run in self.histories.values()))

    def halves(self) -> tuple[list[str], list[str]]:
        """The stronger runs and the weaker. One in the middle, or level with it, is in neither."""
        half, wsrs = len(self.ranking) // 2, self.wsrs
        if not half:
            return [], []
        last_strong, first_weak = wsrs[self.ranking[half - 1]], wsrs[self.ranking[-half]]
        return (
            [name for name in self.ranking[:half] if exceeds(wsrs[name], first_weak)],
            [name for name in self.ranking[-half:] if exceeds(last_strong, wsrs[name])],
        )

    def scatter(self) -> list[float]:
        """How far each unit's difference lies from the mean one, for every pair of runs or, in
        a single run, of repeats. It is empty if too few units differ to tell."""
        found, moved = [], 0
        for a, b in combinations(self._scores_to_pair(), 2):
            units = in_units({task: a[task] - b[task] for task in a if task in b}, self.family_of)
            if len(units) >= FEWEST_UNITS:
                mean = fmean(differences := [fmean(unit) for unit in units])
                moved = max(moved, sum(exceeds(abs(each - mean), 0) for each in differences))
                # The mean was taken from these very units, which hides some of their scatter.
                scale = math.sqrt(len(units) / (len(units) - 1))
                found += [(each - mean) * scale for each in differences]
        return found if moved else []

    def grain(self) -> float:
        """The share of its unit's weight that a criterion holds, for a typical point of weight."""
        weights = defaultdict(list)
        for verdict in in_metric(self.criteria.values(), self.metric):
            if verdict.weight > 0:
                weights[verdict.task].append(verdict.weight)
        grains = {t: sum(w**2 for w in each) / sum(each) ** 2 for t, each in weights.items()}
        return fmean(fmean(unit) / len(unit) for unit in in_units(grains, self.family_of))

    def _scores_to_pair(self) -> list[dict[str, float]]:
        if len(self.scores) > 1:
            return list(self.scores.values())
        by_repeat: dict[int, dict[str, float]] = defaultdict(dict)
        for task, scores in repeat_wsrs(self.verdicts[self.ranking[0]], self.metric).items():
            for repeat, score in scores.items():
                by_repeat[repeat][task] = score
        return list(by_repeat.values())

    def _aligned(self, judged: Mapping[CriterionId, History]) -> Iterator[Verdict]:
        for key, first in self.criteria.items():
            yield from (on_terms(verdict, first) for verdict in judged[key].verdicts)
