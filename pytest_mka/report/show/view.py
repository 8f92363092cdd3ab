"""A run, or one task or criterion in it, as text or as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pytest_mka.analysis.history import newly_failing
from pytest_mka.common import text
from pytest_mka.records.results import AttemptId, Results, Verdict
from pytest_mka.report.figures import counted
from pytest_mka.report.show import lines
from pytest_mka.report.show.groups import cause, groups, in_order, is_unmet
from pytest_mka.report.show.paths import Paths
from pytest_mka.report.verdicts_text import name_of
from pytest_mka.store.overrulings import Overruling
from pytest_mka.store.results_file import FoundRun

Depth = Literal["run", "task", "criterion"]
_WIDTH = 300


class Shown:
    def __init__(
        self,
        run: FoundRun,
        scope: Sequence[Verdict],
        depth: Depth,
        against: Results | None,
        lapsed: Sequence[Overruling],
    ) -> None:
        self._results = results = run.results
        self._paths = Paths(run)
        self._depth, self._against, self._lapsed = depth, against, lapsed
        if against:
            new = set(newly_failing(results.verdicts, against.verdicts))
            scope = [row for row in scope if not is_unmet(row) or (row.task, row.criterion) in new]
        self._scope = scope
        self._by = {} if depth == "criterion" else groups(results, scope)
        self.unmet = in_order(results, filter(is_unmet, scope))
        self.others = [
            row for row in scope if not is_unmet(row) and (depth == "criterion" or row.overruled)
        ]
        """A pass that a person gave is worth seeing beside the failures."""

    def content(self) -> dict[str, Any]:
        def detailed(row: Verdict) -> dict[str, Any]:
            return row.model_dump(mode="json") | {"gradings": self._paths.gradings(row)}

        figures = {"run", "complete", "wsr", "criteria", "gates"}
        attempts = _attempts([*self.unmet, *self.others])
        return self._results.model_dump(mode="json", include=figures) | {
            "by": {name: [group.model_dump() for group in by] for name, by in self._by.items()},
            "unmet": [detailed(row) | {"cause": cause(row)} for row in self.unmet],
            "others": list(map(detailed, self.others)),
            "attempts": [self._paths.work(attempt).model_dump() for attempt in attempts],
            "lapsed": [each.model_dump() for each in self._lapsed],
        }

    def sections(self, limit: int) -> Iterator[list[str]]:
        """`limit` is on the rows of each list."""
        is_brief = self._depth == "run"
        if is_brief:
            yield list(lines.run_lines(self._results))
        if self._depth != "criterion":
            yield [self._counts()]
        yield lines.group_lines(self._by, limit)
        if len(self.unmet) > limit:
            yield [counted("Unmet criteria", len(self.unmet), limit)]
        rows = [*_each_error_once(self.unmet[:limit]), *self.others[:limit]]
        for row in rows:
            gradings = self._paths.gradings(row)
            yield list(lines.verdict_lines(row, gradings, _WIDTH if is_brief else None))
        for attempt in _attempts(rows):
            yield list(lines.attempt_lines(self._paths.work(attempt), limit))
        yield list(lines.lapsed_lines(self._lapsed, limit))

    def _counts(self) -> str:
        if self._against:
            number = text.criteria(len(self.unmet))
            return f"Newly failing against {text.one_line(self._against.run)}: {number}."
        return lines.count_line(self._scope)


def _each_error_once(rows: Sequence[Verdict]) -> Iterator[Verdict]:
    """One failure is the reason of all of an attempt's criteria, and may fill a screen."""
    first: dict[str, Verdict] = {}
    for row in rows:
        if row.status == "error" and row.reason and first.setdefault(row.reason, row) is not row:
            yield row.model_copy(update={"reason": f"the same as {name_of(first[row.reason])}"})
        else:
            yield row


def _attempts(rows: Sequence[Verdict]) -> list[AttemptId]:
    return list(dict.fromkeys((row.task, row.repeat) for row in rows))
