"""What the borrower sent as pictures: signed accounts with a pen correction, and a cash chart."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator

from pytest_mka.taskkit.paper import Paper
from pytest_mka.taskkit.pen import Pen
from pytest_mka.taskkit.scan import scan_to_pdf
from recipes.covenant_model.case import (
    BORROWER,
    FRIDAYS,
    QUARTERS,
    SHAREHOLDER_INTEREST,
    SHAREHOLDER_LOAN,
    Case,
    Debt,
    Quarter,
)

LEFT, RIGHT, TOP, ROW, COLUMN = 20, 174, 72, 9, 22
TOTALS = (
    "Gross profit",
    "Operating profit",
    "Profit before tax",
    "Total borrowings",
    "Net debt, as reported",
)


def write_accounts(case: Case, random: Random, path: Path) -> None:
    scan_to_pdf([_profit_page(case, random), _debt_page(case, random)], random, path)


def write_cash_chart(case: Case, path: Path) -> None:
    figure = Figure(figsize=(10, 6), layout="constrained")
    axes = figure.subplots()
    days = [f"{friday.day} {friday:%b}" for friday in FRIDAYS]
    total = [cash + case.september.debt.escrow for cash in case.weekly_cash]
    axes.plot(days, total, "o-", color="#1f5c4a", linewidth=2.4, label="All accounts")
    axes.plot(days, case.weekly_cash, "s--", color="#c9782a", label="Current accounts only")
    axes.set(xlabel="Close of business on Friday", ylabel="Balance (£000)", ylim=(1000, 3800))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_minor_locator(MultipleLocator(100))
    axes.grid(color="#b5b5b5")
    axes.grid(which="minor", color="#e6e6e6")
    axes.legend(loc="upper center", ncols=2, framealpha=1)
    axes.set_title("Weekly bank balances, July to September 2026", loc="left", weight="bold")
    source = f"{BORROWER}, treasury pack. Source: bank statements."
    figure.supxlabel(source, x=0.99, ha="right", fontsize=8, color="#555555")
    figure.savefig(path, dpi=130, metadata={"Software": None})


def _profit_lines(quarter: Quarter) -> dict[str, int]:
    return {
        "Revenue": quarter.revenue,
        "Cost of sales": -quarter.cost_of_sales,
        "Gross profit": quarter.gross_profit,
        "Distribution and administration": -quarter.overheads,
        "Depreciation and amortisation": -quarter.depreciation,
        "Exceptional costs (note 1)": -quarter.exceptional,
        "Gain on sale of plant": quarter.disposal_gain,
        "Operating profit": quarter.operating_profit,
        "Bank and lease interest": -quarter.interest,
        "Shareholder loan interest (note 2)": -SHAREHOLDER_INTEREST,
        "Profit before tax": quarter.profit_before_tax,
    }


def _debt_lines(debt: Debt) -> dict[str, int]:
    return {
        "Term loan": debt.term_loan,
        "Revolving facility, drawn": debt.revolver,
        "Lease liabilities": debt.leases,
        "Shareholder loan (note 3)": SHAREHOLDER_LOAN,
        "Total borrowings": debt.borrowings + SHAREHOLDER_LOAN,
        "Cash in current accounts": -debt.free_cash,
        "Cash in deposit account (note 4)": -debt.escrow,
        "Net debt, as reported": debt.net + SHAREHOLDER_LOAN - debt.escrow,
    }


def _profit_page(case: Case, random: Random) -> Paper:
    paper = _headed_page("Profit and loss account, by quarter", 1)
    printed = [_profit_lines(quarter) for quarter in case.as_printed.quarters]
    _table(paper, QUARTERS[1:], printed)
    notes = [
        "1.  Redundancy and relocation costs of closing the Fenny Orrel finishing site.",
        "2.  Paid quarterly at 8% a year.",
    ]
    paper.lines((LEFT, 212), notes)
    pen = Pen(paper, random)
    for row, (label, amount) in enumerate(_profit_lines(case.quarters[-1]).items()):
        if amount != printed[-1][label]:
            pen.strike((RIGHT - 12, TOP + row * ROW - 1.1), 13)
            pen.write((RIGHT + 4, TOP + row * ROW), _accounting(amount), 3.8)
    direction = "down" if case.stock_adjustment > 0 else "up"
    pen.write((72, 180), f"30 Sept stock count - stock {direction} {abs(case.stock_adjustment)}.")
    pen.write((74, 187), "Q3 amended as above.")
    pen.write((140, 195), "R.T. 22/10/26", 3.6)
    return paper


def _debt_page(case: Case, random: Random) -> Paper:
    paper = _headed_page("Borrowings and cash", 2)
    _table(
        paper,
        ("30 Jun 26", "30 Sep 26"),
        [_debt_lines(p.debt) for p in (case.june, case.september)],
    )
    notes = [
        "3.  Ranks behind the bank under the subordination deed of 14 March 2024.",
        "4.  Held in escrow for the landlord's dilapidations claim; locked until June 2027.",
        "     The company has no other bank accounts.",
    ]
    paper.lines((LEFT, 166), notes)
    _unapproved_alteration(case, Pen(paper, random))
    paper.text((LEFT, 200), f"Approved for delivery to the bank on behalf of {BORROWER}.")
    for x, caption, entry in ((LEFT, "Finance Director", "R.T."), (100, "Date", "22/10/26")):
        paper.line((x, 222), (x + 60, 222))
        paper.text((x, 227), caption, 9)
        Pen(paper, random).write((x + 8, 220), entry, 5)
    return paper


def _unapproved_alteration(case: Case, pen: Pen) -> None:
    change = case.altered_revolver - case.september.debt.revolver
    # Underlined, not struck out: the printed figure is the one that counts, so it stays legible.
    pen.strike((RIGHT - 10, TOP + ROW + 1.6), 13)
    pen.write((RIGHT + 4, TOP + ROW), _accounting(case.altered_revolver), 3.8)
    slip = "understated" if change > 0 else "overstated"
    pen.write((72, 147), f"Revolver {slip} by {abs(change):,}.")
    pen.write((140, 155), "D.W. 23/10/26", 3.6)


def _headed_page(title: str, number: int) -> Paper:
    paper = Paper()
    paper.text((LEFT, 24), BORROWER.upper(), 15, bold=True)
    paper.text((LEFT, 30), "Management accounts for the quarter ended 30 September 2026")
    paper.text((190, 24), "FINAL", 11, bold=True, align="right")
    paper.text((190, 30), "Unaudited", align="right")
    paper.line((LEFT, 34), (190, 34), weight=0.6)
    paper.text((LEFT, 47), title, 12, bold=True)
    paper.text((LEFT, 282), "Printed 20 October 2026. Private and confidential.", 8)
    paper.text((190, 282), f"Page {number} of 2", 8, align="right")
    return paper


def _table(paper: Paper, headings: Sequence[str], columns: Sequence[dict[str, int]]) -> None:
    edges = [RIGHT - COLUMN * index for index in reversed(range(len(columns)))]
    paper.text((LEFT, TOP - 11), "£000", bold=True)
    paper.line((LEFT, TOP - 8), (RIGHT, TOP - 8), weight=0.35)
    for edge, heading in zip(edges, headings, strict=True):
        paper.text((edge, TOP - 11), heading, bold=True, align="right")
    for row, label in enumerate(columns[0]):
        y, is_total = TOP + row * ROW, label in TOTALS
        paper.text((LEFT, y), label, bold=is_total)
        for edge, column in zip(edges, columns, strict=True):
            paper.text((edge, y), _accounting(column[label]), bold=is_total, align="right")
            if is_total:
                paper.line((edge - 16, y - 5.5), (edge, y - 5.5))


def _accounting(amount: int) -> str:
    if amount == 0:
        return "-"
    return f"{amount:,}" if amount > 0 else f"({-amount:,})"
