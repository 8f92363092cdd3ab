"""How far a run has got, from its ledger's events."""

import math
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import fmean

from pytest_mka.analysis.wsr import mean_wsr, unscored_attempts
from pytest_mka.common import text
from pytest_mka.records.results import AttemptId, Verdict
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
    waiting_for: str = ""
    waiting_until: float = 0

    def wait(self, now: float) -> str:
        left = text.duration(math.ceil(max(0, self.waiting_until - now)))
        return f"waiting {left} for {self.waiting_for}" if self.waiting_until > now else ""

    def seconds(self, now: float) -> float:
        return max(0.0, (self.ended or now) - self.started)


class Progress:
    """Each method first reads the `news`, and any thread may call it."""

    def __init__(self, attempts: int, started: float, news: Callable[[], Iterable[Event]]) -> None:
        self._news = news
        self._lock = threading.RLock()
        self.total = attempts
        self._started = started
        self._reported = 0
        self._activities: dict[AttemptId, _Activity] = {}

    def has_seen(self, attempt: AttemptId) -> bool:
        with self._up_to_date():
            return attempt in self._activities

    def finish(self, attempt: AttemptId, verdicts: Sequence[Verdict], now: float) -> str | None:
        """A line about it, unless it came from the store."""
        with self._up_to_date():
            if (activity := self._activities.get(attempt)) is None:
                return None
            activity.ended = activity.ended or now
            self._reported += 1
            is_scored = not unscored_attempts(verdicts)
            score = f"WSR {percent(mean_wsr(verdicts, 'overall'))}" if is_scored else "no score"
            spent = f"{text.duration(round(activity.seconds(now)))}, cost {dollars(activity.cost)}"
            return f"[{self._reported}/{self.total}] {_name(attempt)}: {score}, {spent}"

    def _totals(self, now: float) -> str:
        spent = known_sum(activity.cost for activity in self._activities.values())
        waits = Counter(a.waiting_for for a in self._running.values() if a.wait(now))
        parts = [
            f"{len(self._done)} of {self.total} done",
            f"{len(self._running)} running",
            *(f"{number} waiting for {why}" for why, number in waits.items()),
            text.duration(round(now - self._started)),
            f"cost {dollars(spent)}",
        ]
        return ", ".join(parts) + self._estimate(now)

    def line(self, now: float) -> str:
        """For a log, which has no room for a panel."""
        with self._up_to_date():
            at_work = [
                f"{_name(name)} ({a.phase}, turn {a.turn})" for name, a in self._running.items()
            ]
            return "; ".join([self._totals(now), *at_work[:3]])

    def panel(self, now: float, height: int) -> list[str]:
        with self._up_to_date():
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
            return [
                f"mka: {self._totals(now)}",
                *(f"  {line}  {a.wait(now) or a.action}" for line, (_, a) in lines),
            ]

    @contextmanager
    def _up_to_date(self) -> Iterator[None]:
        with self._lock:
            self._update(self._news())
            yield

    def _update(self, events: Iterable[Event]) -> None:
        for event in (event for event in events if event["attempt"]):
            task, repeat = event["attempt"]
            activity = self._activities.setdefault((task, repeat), _Activity(event.get("time", 0)))
            if "phase" in event:
                activity.phase, activity.turn, activity.action = event["phase"], event["turns"], ""
            if "waiting" in event:
                activity.waiting_for, activity.waiting_until = event["waiting"], event["until"]
            activity.ended = event.get("ended")
            activity.cost = known_sum([activity.cost, event.get("usd", 0.0)])
            if event.get("action") is not None:
                activity.turn, activity.action = activity.turn + 1, event["action"]

    @property
    def _done(self) -> list[_Activity]:
        return [activity for activity in self._activities.values() if activity.ended]

    @property
    def _running(self) -> dict[AttemptId, _Activity]:
        return {name: activity for name, activity in self._activities.items() if not activity.ended}

    def _estimate(self, now: float) -> str:
        """The rest are taken to be like those that are done."""
        done, running = self._done, self._running.values()
        if not done or len(done) >= self.total:
            return ""
        waiting = max(0, self.total - len(self._activities))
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
