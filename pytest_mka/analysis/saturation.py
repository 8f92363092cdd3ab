"""Whether a run scores so well that its tasks could not show a better one."""

from collections.abc import Mapping

from pytest_mka.analysis.pairing import setting
from pytest_mka.analysis.wsr import Metric, reaches
from pytest_mka.records.results import Results

SATURATED = 0.95
_ALL_PASS_ROOM = 0.8


def is_saturated(wsrs: Mapping[Metric, float | None]) -> bool:
    """Regression criteria are meant to be met, so they alone say nothing."""
    known = [wsr for metric in ("climb", "overall") if (wsr := wsrs.get(metric)) is not None]
    return bool(known) and reaches(min(known), SATURATED)


def is_reference(results: Results) -> bool:
    return bool(setting(results, "agent.name") == "reference")


def saturation_notes(
    results: Results, wsrs: Mapping[Metric, float | None], all_pass: float | None
) -> list[str]:
    """Of a run whose every criterion was judged. The reference is meant to score 100%."""
    coverage = results.criteria
    is_whole = results.complete and coverage and coverage.judged == coverage.total
    if not (is_whole and is_saturated(wsrs)) or is_reference(results):
        return []
    if all_pass is not None and not reaches(all_pass, _ALL_PASS_ROOM):
        return ["Saturated: WSR has little room to show a better model. All-pass has more."]
    return ["Saturated: these tasks have little room to show a better model. See `mka audit`."]
