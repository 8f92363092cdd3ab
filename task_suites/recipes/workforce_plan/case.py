"""The facts of one variant and what follows from them. Shares and growth are percentages."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from random import Random

FIRM = "Ombrey Vale Mutual"
TEAMS = INTAKE, ASSESSMENT, PAYMENTS = ("Intake", "Assessment", "Payments")
PRODUCTS = ("Motor", "Home")
REGIONS = ("North", "Central", "Coast")
QUARTERS = range(4)

WEEKLY_HOURS, WEEKS, SHRINKAGE, OCCUPANCY = 37.5, 13, 28, 85
PRODUCTIVE_HOURS = WEEKLY_HOURS * WEEKS * (1 - SHRINKAGE / 100) * OCCUPANCY / 100
SALARIES = {INTAKE: 25_000, ASSESSMENT: 34_000, PAYMENTS: 28_000}
ON_COST = 20

FTE_TOLERANCE = 0.1
MINUTES_TOLERANCE = 0.05
VISITS_TOLERANCE = 0.005
MONEY_TOLERANCE = 1

# Steps by their codes, and the three kinds of decision, from left to right.
ROUTES = {
    "Motor": ("M1", "M2", "exit", "M3", "option", "M4", "M5", "M6", "M7", "loop"),
    "Home": ("H1", "option", "H2", "H3", "exit", "H4", "H5", "H6", "loop", "H7"),
}
# Each step's name, the teams that a seed may give it to, and its range of minutes.
STEPS = {
    "M1": ("Register claim", (INTAKE,), (12, 18)),
    "M2": ("Verify cover", (INTAKE, ASSESSMENT), (5, 9)),
    "M3": ("Review estimate", (ASSESSMENT,), (21, 29)),
    "M4": ("Value vehicle", (ASSESSMENT,), (30, 45)),
    "M5": ("Agree settlement", (ASSESSMENT, PAYMENTS), (9, 14)),
    "M6": ("Prepare payment", (PAYMENTS,), (6, 10)),
    "M7": ("Check payment", (PAYMENTS,), (4, 7)),
    "H1": ("Register claim", (INTAKE,), (14, 22)),
    "H2": ("Chase evidence", (INTAKE,), (10, 16)),
    "H3": ("Check policy", (INTAKE, ASSESSMENT), (6, 11)),
    "H4": ("Scope damage", (ASSESSMENT,), (26, 38)),
    "H5": ("Price repair", (ASSESSMENT,), (19, 27)),
    "H6": ("Audit pricing", (ASSESSMENT, PAYMENTS), (7, 12)),
    "H7": ("Release payment", (PAYMENTS,), (5, 9)),
}
AMENDED, QUERIED = "M3", "H5"  # The pen's initialled change, and its mere suggestion.
QUERIED_MINUTES = 15


@dataclass(frozen=True)
class Step:
    code: str
    name: str
    team: str
    minutes: int


@dataclass(frozen=True)
class Process:
    product: str
    steps: Mapping[str, Step]
    shares: Mapping[str, int]  # Of each decision: the claims that leave the straight path.
    returns_to: str
    automated: str

    def decisions(self, code: str) -> list[str]:
        """The decisions that bear on how often a step is done."""
        place = ROUTES[self.product].index
        bears = {
            "exit": place("exit") < place(code),
            "option": place("option") + 1 == place(code),
            "loop": place(self.returns_to) <= place(code) < place("loop"),
        }
        return [decision for decision, applies in bears.items() if applies]

    def visits(self, code: str) -> float:
        leave, option, again = (self.shares[key] / 100 for key in ("exit", "option", "loop"))
        factors = {"exit": 1 - leave, "option": option, "loop": 1 / (1 - again)}
        return math.prod(factors[decision] for decision in self.decisions(code))

    def handling(self, code: str) -> int:
        return 0 if code == self.automated else self.steps[code].minutes

    def minutes(self, team: str) -> float:
        codes = [code for code, step in self.steps.items() if step.team == team]
        return sum(self.visits(code) * self.handling(code) for code in codes)

    def retimed(self, code: str, minutes: int) -> "Process":
        return replace(self, steps={**self.steps, code: replace(self.steps[code], minutes=minutes)})


@dataclass(frozen=True)
class Month:
    number: int
    region: str
    product: str
    new: int
    reopened: int

    @property
    def quarter(self) -> int:
        return (self.number - 1) // 3


@dataclass(frozen=True)
class Post:
    team: str
    role: str
    fte: float
    leaves: date | None = None

    @property
    def counts(self) -> bool:
        return self.role == "Handler" and (self.leaves is None or self.leaves.year > 2027)


@dataclass(frozen=True)
class Case:
    processes: Mapping[str, Process]
    printed_minutes: int  # What the pen struck out.
    months: Sequence[Month]
    growth: Mapping[str, Sequence[int]]
    posts: Sequence[Post] = ()
    budget: int = 0

    def last_year(self, product: str, quarter: int) -> int:
        return sum(m.new for m in self.months if (m.product, m.quarter) == (product, quarter))

    def forecast(self, product: str, quarter: int) -> float:
        return self.last_year(product, quarter) * (1 + self.growth[product][quarter] / 100)

    def hours(self, team: str, quarter: int) -> float:
        work = (self.forecast(p, quarter) * self.processes[p].minutes(team) for p in PRODUCTS)
        return sum(work) / 60

    def by_quarter(self, team: str) -> list[float]:
        return [self.hours(team, quarter) / PRODUCTIVE_HOURS for quarter in QUARTERS]

    def required(self, team: str) -> float:
        return max(self.by_quarter(team))

    def peak(self, team: str) -> str:
        return f"Q{self.by_quarter(team).index(self.required(team)) + 1}"

    def available(self, team: str) -> float:
        return round(sum(post.fte for post in self.posts if post.team == team and post.counts), 1)

    def gap(self, team: str) -> float:
        return self.required(team) - self.available(team)

    def recruits(self, team: str) -> int:
        return max(0, math.ceil(self.gap(team)))

    @property
    def cost(self) -> int:
        return sum(self.recruits(team) * annual_cost(team) for team in TEAMS)

    @property
    def headroom(self) -> int:
        return self.budget - self.cost

    @property
    def verdict(self) -> str:
        return "WITHIN" if self.headroom >= 0 else "OVER"

    @property
    def shortest(self) -> str:
        return max(TEAMS, key=self.gap)

    @property
    def spare(self) -> str:
        return min(TEAMS, key=self.gap)

    @property
    def as_printed(self) -> "Case":
        """The plan of someone who misses the pen."""
        motor = self.processes["Motor"].retimed(AMENDED, self.printed_minutes)
        return replace(self, processes={**self.processes, "Motor": motor})


def annual_cost(team: str) -> int:
    return SALARIES[team] * (100 + ON_COST) // 100


def pounds(amount: int) -> str:
    return f"{'-' if amount < 0 else ''}£{abs(amount):,}"


def invent(seed: int) -> Case:
    random = Random(f"workforce plan {seed}")
    # The pen always carries the cost across the budget: over it (1) or back within it (-1).
    side = random.choice((1, -1))
    while not _has_clear_peaks(case := _demand(random, side)):
        continue
    other_short, spare = random.sample((INTAKE, PAYMENTS), 2)
    larger, smaller = random.sample((ASSESSMENT, other_short), 2)
    gaps = {larger: random.randint(4, 5), smaller: random.randint(2, 3), spare: -2}
    posts = [
        post
        for team in TEAMS
        for post in _posts(team, case.required(team) - gaps[team] - 0.5, random)
    ]
    case = replace(case, posts=posts)
    budget = round(case.cost - side * random.randint(6_000, 14_000), -3)
    return replace(case, budget=budget)


def _has_clear_peaks(case: Case) -> bool:
    ranked = [sorted(case.by_quarter(team)) for team in TEAMS]
    return all(fte[-1] - fte[-2] > 3 * FTE_TOLERANCE for fte in ranked)


def _demand(random: Random, side: int) -> Case:
    processes = {
        "Motor": _process("Motor", ("M5", "M6"), "M2", random),
        "Home": _process("Home", ("H4", "H5"), random.choice(("H3", "H7")), random),
    }
    busy = random.choice(QUARTERS)
    months = []
    for number in range(1, 13):
        season = 1.07 if (number - 1) // 3 == busy else 1
        for region, size in zip(REGIONS, (1.15, 1, 0.8), strict=True):
            for product, usual in (("Motor", 980), ("Home", 640), ("Travel", 210)):
                new = round(usual * size * season * random.uniform(0.88, 1.12))
                months.append(Month(number, region, product, new, random.randint(8, new // 14)))
    growth = {product: random.sample(range(2, 13), 4) for product in PRODUCTS}
    printed = processes["Motor"].steps[AMENDED].minutes - side * random.randint(4, 5)
    return Case(processes, printed, months, growth)


def _process(product: str, returns: Sequence[str], automated: str, random: Random) -> Process:
    steps = {
        code: Step(code, name, random.choice(teams), random.randint(*minutes))
        for code, (name, teams, minutes) in STEPS.items()
        if code in ROUTES[product]
    }
    ranges = {"exit": (5, 11), "option": (21, 38), "loop": (12, 19)}
    shares = {decision: random.randint(*span) for decision, span in ranges.items()}
    return Process(product, steps, shares, random.choice(returns), automated)


def _posts(team: str, fte: float, random: Random) -> list[Post]:
    """Posts of which `fte` count, to the nearest 0.2, and some that do not."""
    fifths = round(fte * 5)
    parts = [4, 3, 3]
    whole, rest = divmod(fifths - sum(parts) - 5, 5)
    handlers = [Post(team, "Handler", part / 5) for part in [*parts, *[5] * whole, rest] if part]
    handlers.append(Post(team, "Handler", 1, date(2028, random.randint(1, 6), 28)))
    for _ in range(random.randint(1, 2)):
        handlers.append(Post(team, "Handler", 1, date(2027, random.randint(1, 3), 26)))
    random.shuffle(handlers)
    return [Post(team, "Team leader", 1)] * (1 + whole // 12) + handlers
