"""The cells of the model that a check compares with the case."""

from dataclasses import dataclass

from pytest_mka.tasks.task import Criterion
from recipes.covenant_model.case import (
    CHART_TOLERANCE,
    HEADROOM_TOLERANCE,
    RATIO_TOLERANCE,
    SUM_TOLERANCE,
    Period,
)

# What a careful reader of the printed figures gets right, whatever the pen says.
ROUTINE = ("depreciation", "exceptional", "term-loan", "leases", "cash", "gains", "finance-charges")


@dataclass(frozen=True)
class Figure:
    id: str
    cell: str
    what: str
    value: float
    weight: int
    within: float = SUM_TOLERANCE
    unit: str = " (£000)"

    @property
    def criterion(self) -> Criterion:
        shown = f"{self.value:,.0f}" if self.within >= 1 else f"{self.value:.2f}"
        return Criterion(
            id=self.id,
            text=f"{self.cell} gives {self.what}.",
            reference=f"{shown}{self.unit}, {f'within {self.within}' if self.within else 'exact'}",
            weight=self.weight,
            split="regression" if self.id in ROUTINE else "climb",
            target=(".xlsx",),
            tags=("visual",),
            check=self.id.replace("-", "_"),
        )

    @property
    def expected(self) -> dict[str, object]:
        return {"cell": self.cell, "value": self.value, "within": self.within}


def figures(period: Period) -> list[Figure]:
    return [*_inputs(period), *_workings(period), *_tests(period)]


def _inputs(period: Period) -> list[Figure]:
    quarter, debt = period.quarters[-1], period.debt
    return [
        Figure("operating-profit", "Inputs!F5", "Q3 operating profit", quarter.operating_profit, 4),
        Figure("depreciation", "Inputs!F6", "Q3 depreciation", quarter.depreciation, 1),
        Figure("exceptional", "Inputs!F7", "Q3 exceptional costs", quarter.exceptional, 1),
        Figure("term-loan", "Inputs!F12", "the term loan", debt.term_loan, 1),
        Figure("revolver", "Inputs!F13", "the drawn revolving facility", debt.revolver, 4),
        Figure("leases", "Inputs!F14", "lease liabilities", debt.leases, 1),
    ]


def _workings(period: Period) -> list[Figure]:
    debt, interest = period.debt, period.total("interest")
    return [
        Figure("add-back", "Covenants!D7", "the exceptional costs added back", period.add_back, 3),
        Figure("gains", "Covenants!D8", "the gains deducted", period.total("disposal_gain"), 1),
        Figure("ebitda", "Covenants!D9", "EBITDA for the four quarters", period.ebitda, 4),
        Figure("borrowings", "Covenants!D10", "Borrowings", debt.borrowings, 2),
        Figure("cash", "Covenants!D11", "Cash, without the escrow deposit", debt.free_cash, 2),
        Figure("net-debt", "Covenants!D12", "Net Debt", debt.net, 3),
        Figure("finance-charges", "Covenants!D19", "Finance Charges", interest, 2),
    ]


def _tests(period: Period) -> list[Figure]:
    def ratio(id: str, row: int, what: str, value: float, weight: int, within: float) -> Figure:
        return Figure(id, f"Covenants!D{row}", what, round(value, 2), weight, within, "x")

    def amount(id: str, row: int, what: str, value: float, weight: int, within: float) -> Figure:
        return Figure(id, f"Covenants!D{row}", what, round(value), weight, within)

    ratios, sums = RATIO_TOLERANCE, HEADROOM_TOLERANCE
    return [
        ratio("leverage-q3", 14, "Q3 net leverage", period.leverage, 5, ratios),
        ratio("leverage-limit", 15, "the maximum leverage in force", period.limit, 4, 0),
        amount("ebitda-headroom", 16, "the EBITDA headroom", period.headroom, 3, sums),
        ratio("interest-cover", 20, "interest cover", period.cover, 3, ratios),
        amount("lowest-cash", 24, "the lowest Friday Cash", period.lowest_cash, 4, CHART_TOLERANCE),
        amount("debt-headroom", 28, "the Net Debt headroom", period.debt_headroom, 2, sums),
        Figure("margin", "Covenants!D29", "next quarter's margin", period.margin, 3, 0, "%"),
    ]
