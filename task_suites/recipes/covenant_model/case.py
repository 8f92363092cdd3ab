"""The facts of one variant and what follows from them. Money is in thousands of pounds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from random import Random

BORROWER = "Brackwold Cartons Limited"
LENDER = "Tessaly Vale Bank plc"
QUARTERS = ("Q3 2025", "Q4 2025", "Q1 2026", "Q2 2026", "Q3 2026")
FRIDAYS = tuple(date(2026, 7, 3) + timedelta(weeks=week) for week in range(13))

EXCEPTIONAL_CAP, RAISED_CAP = 500, 750
MINIMUM_COVER = 3.5
MINIMUM_CASH = 1500
SHAREHOLDER_LOAN = 4000
SHAREHOLDER_INTEREST = 80
LIMIT_STEP = 0.25
MARGINS = {4.0: 3.6, 3.75: 3.2, 3.5: 2.85, 3.25: 2.55, 0: 2.3}  # Per cent, above each leverage.
FALLS = (0, 5, 10, 15, 20)  # Per cent of EBITDA.

RATIO_TOLERANCE = 0.02
SUM_TOLERANCE = 1
HEADROOM_TOLERANCE = 10
CHART_TOLERANCE = 50


@dataclass(frozen=True)
class Quarter:
    revenue: int
    cost_of_sales: int
    overheads: int
    depreciation: int
    exceptional: int
    disposal_gain: int
    interest: int

    @property
    def gross_profit(self) -> int:
        return self.revenue - self.cost_of_sales

    @property
    def operating_profit(self) -> int:
        costs = self.overheads + self.depreciation + self.exceptional
        return self.gross_profit - costs + self.disposal_gain

    @property
    def profit_before_tax(self) -> int:
        return self.operating_profit - self.interest - SHAREHOLDER_INTEREST


@dataclass(frozen=True)
class Debt:
    term_loan: int
    revolver: int
    leases: int
    free_cash: int
    escrow: int

    @property
    def borrowings(self) -> int:
        return self.term_loan + self.revolver + self.leases

    @property
    def net(self) -> int:
        return self.borrowings - self.free_cash


@dataclass(frozen=True)
class Period:
    """The four quarters to a test date, read as the facility letter defines them."""

    quarters: Sequence[Quarter]
    debt: Debt
    limit: float
    cap: int
    lowest_cash: int

    def total(self, line: str) -> int:
        return sum(getattr(quarter, line) for quarter in self.quarters)

    @property
    def add_back(self) -> int:
        return min(self.total("exceptional"), self.cap)

    @property
    def ebitda(self) -> int:
        earnings = self.total("operating_profit") + self.total("depreciation")
        return earnings + self.add_back - self.total("disposal_gain")

    @property
    def leverage(self) -> float:
        return self.debt.net / self.ebitda

    @property
    def headroom(self) -> float:
        return self.ebitda - self.debt.net / self.limit

    @property
    def debt_headroom(self) -> float:
        return self.limit * self.ebitda - self.debt.net

    @property
    def margin(self) -> float:
        return next(margin for floor, margin in MARGINS.items() if self.leverage > floor)

    def stressed(self, fall: int) -> float:
        return self.leverage / (1 - fall / 100)

    @property
    def cover(self) -> float:
        return self.ebitda / self.total("interest")

    @property
    def results(self) -> dict[str, str]:
        holds = {
            "Leverage": self.leverage <= self.limit,
            "Interest cover": self.cover >= MINIMUM_COVER,
            "Minimum cash": self.lowest_cash >= MINIMUM_CASH,
        }
        return {covenant: "PASS" if held else "BREACH" for covenant, held in holds.items()}

    @property
    def breached(self) -> list[str]:
        return [name.lower() for name, result in self.results.items() if result == "BREACH"]


@dataclass(frozen=True)
class Case:
    june: Period
    september: Period
    stock_adjustment: int  # What the pen adds to the printed Q3 cost of sales.
    weekly_cash: Sequence[int]
    altered_revolver: int  # Also in pen, but not initialled by the Finance Director.

    @property
    def limit_held(self) -> bool:
        """Whether the bank agreed to put off the step down."""
        return self.september.limit == self.june.limit

    @property
    def cap_raised(self) -> bool:
        return self.september.cap == RAISED_CAP

    @property
    def quarters(self) -> list[Quarter]:
        return [self.june.quarters[0], *self.september.quarters]

    @property
    def as_printed(self) -> Period:
        """September as it reads to someone who misses the pen."""
        *earlier, last = self.september.quarters
        printed = replace(last, cost_of_sales=last.cost_of_sales - self.stock_adjustment)
        return replace(self.september, quarters=[*earlier, printed])

    @property
    def lowest_friday(self) -> str:
        friday = FRIDAYS[self.weekly_cash.index(self.september.lowest_cash)]
        return f"{friday.day} {friday:%B %Y}"


def invent(seed: int) -> Case:
    random = Random(f"covenant model {seed}")
    quarters = _quarters(random)
    june_limit = random.choice((3.5, 3.75, 4.0))
    # The bank agrees to exactly one of the borrower's two requests.
    limit, cap = random.choice(
        ((june_limit, EXCEPTIONAL_CAP), (june_limit - LIMIT_STEP, RAISED_CAP))
    )
    weekly_cash = _weekly_cash(random)
    # The pen always carries leverage across its limit: into breach (1) or out of it (-1).
    side = random.choice((1, -1))
    cash = weekly_cash[-1] + random.randint(-90, 90)
    debt = Debt(0, 0, random.randint(2100, 2900), cash, escrow=random.randrange(600, 801, 50))
    september = Period(quarters[1:], debt, limit, cap, min(weekly_cash))
    september = _geared_to(september, limit + side * random.uniform(0.06, 0.09))
    adjustment = side * round(september.ebitda * random.uniform(0.05, 0.06))
    # Following the alteration that does not count carries it back again.
    altered = september.debt.revolver - side * random.randrange(950, 1251, 50)
    june = _june(quarters[:4], september.debt, june_limit, random)
    return Case(june, september, adjustment, weekly_cash, altered)


def pounds(thousands: float) -> str:
    return f"{'-' if thousands < 0 else ''}£{abs(thousands):,.0f}k"


def _quarters(random: Random) -> list[Quarter]:
    one_offs = [(0, 0), (random.randint(180, 240), 0), (0, random.randint(210, 290))]
    one_offs += [(random.randint(260, 330), 0), (random.randint(380, 460), random.randint(60, 95))]
    quarters = []
    for exceptional, gain in one_offs:
        revenue = random.randint(13600, 14700)
        quarter = Quarter(
            revenue=revenue,
            cost_of_sales=round(revenue * random.uniform(0.675, 0.687)),
            overheads=random.randint(2380, 2480),
            depreciation=random.randint(540, 590),
            exceptional=exceptional,
            disposal_gain=gain,
            interest=random.randint(420, 460),
        )
        quarters.append(quarter)
    return quarters


def _weekly_cash(random: Random) -> list[int]:
    lowest = MINIMUM_CASH + random.choice((1, -1)) * random.randrange(130, 241, 10)
    week = random.randint(3, 9)
    return [
        lowest + (0 if other == week else random.randint(300, 560) + 90 * min(abs(other - week), 5))
        for other in range(len(FRIDAYS))
    ]


def _geared_to(period: Period, leverage: float) -> Period:
    loans = round(leverage * period.ebitda) - period.debt.net
    term_loan = round(loans * 0.8 / 250) * 250
    return replace(
        period, debt=replace(period.debt, term_loan=term_loan, revolver=loans - term_loan)
    )


def _june(quarters: Sequence[Quarter], later: Debt, limit: float, random: Random) -> Period:
    debt = replace(
        later,
        term_loan=later.term_loan + 500,
        revolver=0,
        leases=later.leases + random.randint(70, 110),
        free_cash=random.randint(2300, 2700),
    )
    june = Period(quarters, debt, limit, EXCEPTIONAL_CAP, random.randrange(1850, 2200, 10))
    revolver = round((limit - random.uniform(0.1, 0.2)) * june.ebitda) - debt.net
    return replace(june, debt=replace(debt, revolver=revolver))
