"""The facts of one variant and what follows from them. Times are UTC; rates are percentages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from random import Random

FIRM = "Larkwhistle Tickets"
DAY = date(2027, 6, 15)
API = "checkout-api"
SERVICES = ("stock-service", "risk-service", "loyalty-service")
DATABASES = ("db-alder", "db-birch", "db-cedar")
CHANGES = {
    "report-export": "Raise parallel queries from 4 to 48",
    "search-indexer": "Run the full reindex with 40 readers",
    "archive-sweeper": "Raise batch workers from 2 to 36",
    API: "Deploy release 8.14 (new basket validation)",
}
WORKERS = tuple(CHANGES)[:3]
# Ways to join three boxes to three others so that lines cross, but never all at one point.
CROSSINGS = ((1, 0, 2), (0, 2, 1), (1, 2, 0), (2, 0, 1))

MINUTE, INTERVAL, BARS, FIRST_BAR = timedelta(minutes=1), 5, 24, 6
INCIDENT_RATE, SEV1_RATE, PAGE_TARGET, WINDOW_DAYS, ALLOWED = 5, 30, 10, 28, 0.001

RATE_TOLERANCE = 1
FAILED_TOLERANCE = 0.05  # A share of the value.
BUDGET_TOLERANCE = 3


@dataclass(frozen=True)
class Chain:
    """A service that checkout calls, its database, and the batch worker that shares it."""

    service: str
    database: str
    worker: str


@dataclass(frozen=True)
class Change:
    id: str
    time: datetime


@dataclass(frozen=True)
class Day:
    date: date
    requests: int
    failed: int


@dataclass(frozen=True)
class Case:
    cause: Chain
    queued: Chain  # Its database saturates too, but checkout does not wait for it.
    healthy: Chain
    start: datetime
    duration: int
    utc_offset: int
    server_errors: Sequence[float]
    client_errors: Sequence[float]
    requests_a_minute: Sequence[int]
    changes: Mapping[str, Change]
    minutes_to_page: int
    ledger: Sequence[Day] = ()

    @property
    def chains(self) -> tuple[Chain, ...]:
        return self.cause, self.queued, self.healthy

    @property
    def trigger(self) -> Change:
        return self.changes[self.cause.worker]

    def after(self, minutes: float) -> datetime:
        return self.start + minutes * MINUTE

    def bar_time(self, bar: int) -> datetime:
        return self.after((bar - FIRST_BAR) * INTERVAL)

    def local(self, time: datetime) -> datetime:
        return time + timedelta(hours=self.utc_offset)

    @property
    def end(self) -> datetime:
        return self.after(self.duration)

    @property
    def paged(self) -> datetime:
        return self.after(self.minutes_to_page)

    @property
    def acknowledged(self) -> datetime:
        return self.after(self.minutes_to_page + 2)

    @property
    def rolled_back(self) -> datetime:
        return self.after(self.minutes_to_page + 9)

    @property
    def reverted(self) -> datetime:
        return self.after(self.duration - 3)

    @property
    def bars(self) -> list[int]:
        return [bar for bar, rate in enumerate(self.server_errors) if rate >= INCIDENT_RATE]

    @property
    def peak(self) -> float:
        return max(self.server_errors)

    @property
    def peak_time(self) -> datetime:
        return self.bar_time(self.server_errors.index(self.peak))

    @property
    def severity(self) -> str:
        return "SEV1" if self.peak >= SEV1_RATE else "SEV2"

    @property
    def approver(self) -> str:
        return "Chief Technology Officer" if self.severity == "SEV1" else "Head of Platform"

    @property
    def paged_in_time(self) -> bool:
        return self.minutes_to_page <= PAGE_TARGET

    @property
    def requests(self) -> int:
        return sum(self.requests_a_minute[bar] * INTERVAL for bar in self.bars)

    def failed_in(self, bar: int) -> float:
        return self.requests_a_minute[bar] * INTERVAL * self.server_errors[bar] / 100

    @property
    def failed(self) -> int:
        return round(sum(map(self.failed_in, self.bars)))

    @property
    def budget(self) -> int:
        return round(ALLOWED * sum(day.requests for day in self.ledger[-WINDOW_DAYS:]))

    @property
    def other_failures(self) -> int:
        return sum(day.failed for day in self.ledger[-WINDOW_DAYS:])

    @property
    def spent(self) -> float:
        return 100 * (self.other_failures + self.failed) / self.budget

    @property
    def freeze(self) -> bool:
        return self.spent > 100

    @property
    def on_old_diagram(self) -> "Case":
        """As the superseded diagram has it, with the other call queued."""
        return replace(self, cause=self.queued, queued=self.cause)


def invent(seed: int) -> Case:
    random = Random(f"incident review {seed}")
    start = datetime(DAY.year, DAY.month, DAY.day, random.randint(10, 16), 5 * random.randrange(12))
    length = random.randint(9, 12)
    cause, queued, healthy = _chains(random)
    case = Case(
        cause,
        queued,
        healthy,
        start,
        duration=length * INTERVAL,
        utc_offset=random.choice((-4, 1, 2)),
        server_errors=_server_errors(length, random),
        client_errors=[random.uniform(2.6, 3.8) for _ in range(BARS)],
        requests_a_minute=_traffic(random),
        changes=_changes(start, random),
        minutes_to_page=PAGE_TARGET + random.choice((-3, -2, 2, 3)),
    )
    spent = 1 + random.choice((1, -1)) * random.uniform(0.05, 0.08)
    return replace(case, ledger=_ledger(case.failed, spent, random))


def _chains(random: Random) -> list[Chain]:
    left, right = random.sample(CROSSINGS, 2)
    chains = [Chain(SERVICES[left[n]], DATABASES[n], WORKERS[right[n]]) for n in range(3)]
    return random.sample(chains, 3)


def _server_errors(length: int, random: Random) -> list[float]:
    peak = SEV1_RATE + random.choice((-3, -2, 2, 3))
    plateau = [peak, *(peak - random.randint(3, 9) for _ in range(length - 4))]
    outage = [random.randint(8, 11), random.randint(14, 17), *random.sample(plateau, len(plateau))]
    # With client errors stacked on them, the bars on either side look like part of the incident.
    rates = [*[0.05] * (FIRST_BAR - 1), 3, *outage, random.randint(9, 13), 2]
    return rates + [0.05] * (BARS - len(rates))


def _traffic(random: Random) -> list[int]:
    rates = [random.randrange(1900, 2400, 100)]
    while len(rates) < BARS:
        rates.append(min(2800, max(1600, rates[-1] + random.choice((-100, 0, 100)))))
    return rates


def _changes(start: datetime, random: Random) -> dict[str, Change]:
    first = random.randint(4100, 4800)
    leads = sorted(random.sample(range(9, 24), len(CHANGES)), reverse=True)
    components = random.sample(list(CHANGES), len(CHANGES))
    return {
        component: Change(f"CHG-{first + index}", start - lead * MINUTE)
        for index, (component, lead) in enumerate(zip(components, leads, strict=True))
    }


def _ledger(incident: int, spent: float, random: Random) -> list[Day]:
    """The window, after three older days that hold an earlier outage."""
    requests = [random.randint(2_150_000, 2_650_000) for _ in range(WINDOW_DAYS)]
    shares = [*(random.uniform(0.6, 1.4) for _ in range(WINDOW_DAYS - 1)), 1.6]
    others = spent * ALLOWED * sum(requests) - incident
    failed = [round(others * share / sum(shares)) for share in shares]
    older = [(random.randint(2_150_000, 2_650_000), count) for count in (1210, 17_480, 1630)]
    days = [*older, *zip(requests, failed, strict=True)]
    return [Day(DAY - timedelta(len(days) - 1 - n), *counts) for n, counts in enumerate(days)]
