"""What made a run, in words. Results from other tools may state any of it, or none."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from pytest_mka.analysis.pairing import setting
from pytest_mka.records.results import Results

NOT_RECORDED = "not recorded"


@dataclass(frozen=True)
class About:
    agent: str
    model: str
    grader: str
    when: datetime | None
    commit: str

    @classmethod
    def of(cls, results: Results) -> Self:
        agent = _first(results, "agent.name", "agent") or NOT_RECORDED
        model = _model(results, "agent") or _first(results, "agent.model_as_typed", "model")
        return cls(
            agent,
            model or ("none" if _has_no_model(results, agent) else NOT_RECORDED),
            _grader(results),
            _moment(results.date),
            results.commit[:12] if results.commit else NOT_RECORDED,
        )

    @property
    def makers(self) -> str:
        return f"Agent: {self.agent}. Model: {self.model}. Grader: {self.grader}."

    @property
    def date(self) -> str:
        return f"{self.when:%Y-%m-%d %H:%M} UTC" if self.when else NOT_RECORDED


def _first(results: Results, *names: str) -> str | None:
    found = (setting(results, name) for name in names)
    return next((value for value in found if value and isinstance(value, str)), None)


def _model(results: Results, whose: str) -> str | None:
    name = _first(results, f"{whose}.model.id", f"{whose}.model")
    effort = _first(results, f"{whose}.model.effort")
    return f"{name}, {effort} effort" if name and effort else name


def _has_no_model(results: Results, agent: str) -> bool:
    """For results that name none. An isolated program can reach only the one that it is given."""
    is_isolated = agent == "sandboxed" and setting(results, "agent.isolated") is True
    return is_isolated or agent in ("reference", "flawed")


def _grader(results: Results) -> str:
    name, votes = _model(results, "grader") or _first(results, "grader"), setting(results, "votes")
    if name is None:
        return NOT_RECORDED if results.settings.get("grader", True) else "none, only checks"
    return name if votes in (None, 1) else f"{name}, {votes} votes"


def _moment(date: str | None) -> datetime | None:
    try:
        when = datetime.fromisoformat(date or "")
        return when.astimezone(UTC) if when.tzinfo else when.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
