"""How far a run has got, from its ledger's events."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from pytest_mka.analysis.wsr import AttemptId, mean_wsr, unscored_attempts
from pytest_mka.common import text
from pytest_mka.records.results import Verdict
from pytest_mka.records.spend import known_sum
from pytest_mka.report.tables import dollars, percent, table
from pytest_mka.store.ledger import Event


@dataclass
class _Activity:
    started: float
    phase: str = ""
    turn: int = 0
    action: str = ""
    cost: float | None = 0.0
    ended: float | None = None

    def seconds(self, now: float) -> float:
        return max(0.0, (self.ended or now) - self.started)


class Progress:
    def __init__(self, attempts: int, started: float) -> None:
        self._total = attempts
        self._started = started
        self._activities: dict[AttemptId, _Activity] = {}

    def update(self, events: Iterable[Event]) -> None:
        for event in (event for event in events if event["attempt"]):
            task, repeat = event["attempt"]
            activity = self._activities.setdefault((task, repeat), _Activity(event.get("time", 0)))
            if "phase" in event:
                activity.phase, activity.turn, activity.action = event["phase"], event["turns"], ""
            activity.cost = known_sum([activity.cost, event.get("usd", 0.0)])
            if event.get("action") is not None:
                activity.turn, activity.action = activity.turn + 1, event["action"]

    def finish(self, attempt: AttemptId, verdicts: Sequence[Verdict], now: float) -> str | None:
        """A line about it, unless it came from the store."""
        if (activity := self._activities.get(attempt)) is None:
            return None
        activity.ended = now
        is_scored = not unscored_attempts(verdicts)
        score = f"WSR {percent(mean_wsr(verdicts, 'overall'))}" if is_scored else "no score"
        spent = f"{text.duration(round(activity.seconds(now)))}, cost {dollars(activity.cost)}"
        return f"[{len(self._done)}/{self._total}] {_name(attempt)}: {score}, {spent}"

    def totals(self, now: float) -> str:
        spent = known_sum(activity.cost for activity in self._activities.values())
        parts = [
            f"{len(self._done)} of {self._total} done",
            f"{len(self._running)} running",
            text.duration(round(now - self._started)),
            f"cost {dollars(spent)}",
        ]
        return ", ".join(parts) + self._estimate(now)

    def line(self, now: float) -> str:
        """For a log, which has no room for a panel."""
        at_work = [f"{_name(name)} ({a.phase}, turn {a.turn})" for name, a in self._running.items()]
        return "; ".join([self.totals(now), *at_work[:3]])

    def panel(self, now: float, height: int) -> list[str]:
        running = list(self._running.items())
        rows = [
            [
                _name(attempt),
                activity.phase,
                f"turn {activity.turn}" if activity.turn else "",
                text.duration(round(activity.seconds(now))),
                dollars(activity.cost),
            ]
            for attempt, activity in running[: height - 1]
        ]
        lines = zip(table(rows, left=3), running, strict=False)
        return [f"mka: {self.totals(now)}", *(f"  {line}  {a.action}" for line, (_, a) in lines)]

    @property
    def _done(self) -> list[_Activity]:
        return [activity for activity in self._activities.values() if activity.ended]

    @property
    def _running(self) -> dict[AttemptId, _Activity]:
        return {name: activity for name, activity in self._activities.items() if not activity.ended}

    def _estimate(self, now: float) -> str:
        """The rest are taken to be like those that are done."""
        done, running = self._done, self._running.values()
        if not done or len(done) >= self._total:
            return ""
        waiting = max(0, self._total - len(self._activities))
        usual = fmean(activity.seconds(now) for activity in done)
        work = waiting * usual + sum(max(0.0, usual - a.seconds(now)) for a in running)
        left = text.duration(round(work / max(1, len(running))))
        if (paid := known_sum(activity.cost for activity in done)) is None:
            return f"; about {left} to go"
        each = paid / len(done)
        cost = waiting * each + sum(max(0.0, each - (a.cost or 0)) for a in running)
        return f"; about {left} and {dollars(cost)} to go"


def _name(attempt: AttemptId) -> str:
    task, repeat = attempt
    return text.one_line(task, 44) + (f" r{repeat}" if repeat > 1 else "")
