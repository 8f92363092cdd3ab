"""The reference workbook: live formulas, each stored with the result that the case gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook  # type: ignore[import-untyped]

from recipes.workforce_plan import case as facts
from recipes.workforce_plan.case import FIRM, PRODUCTS, QUARTERS, TEAMS, Case, annual_cost
from recipes.workforce_plan.reference import notes

COLOURS = ("#1f4e5f", "#e09f3e", "#8a5a83")
HEADER = {"bold": True, "font_color": "white", "bg_color": COLOURS[0]}
WHOLE, FTE, SHARE, MONEY = "#,##0", "0.00", "0%", "£#,##0;-£#,##0"
QUARTER_NAMES = [f"Q{quarter + 1}" for quarter in QUARTERS]
FACTORS = {"exit": "(1-Inputs!{}5)", "option": "Inputs!{}6", "loop": "1/(1-Inputs!{}7)"}


@dataclass(frozen=True)
class Entry:
    """A figure: typed if it has no formula."""

    value: float | str | None
    number_format: str = "General"
    formula: str = ""


class _Sheet:
    def __init__(self, book: Workbook, name: str, widths: Sequence[float], live: bool) -> None:
        self._book, self._live = book, live
        self.page = book.add_worksheet(name)
        self.page.hide_gridlines(2)
        self.page.set_paper(9)
        self.page.fit_to_pages(1, 0)
        for column, width in enumerate(widths):
            self.page.set_column(column, column, width)
        self.put(
            1, 0, f"Claims Centre workforce plan 2027: {name.lower()}", bold=True, font_size=13
        )

    def put(self, row: int, column: int, entry: str | Entry, **style: Any) -> None:
        entry = entry if isinstance(entry, Entry) else Entry(entry)
        is_live = entry.formula and self._live
        if entry.number_format != "General":
            colour = "black" if entry.formula else "#0000ff"
            style |= {"num_format": entry.number_format, "align": "right", "font_color": colour}
        look = self._book.add_format({"font_name": "Arial", "font_size": 10, **style})
        if is_live:
            self.page.write_formula(row - 1, column, entry.formula, look, entry.value)
        else:
            self.page.write(row - 1, column, entry.value, look)

    def row(self, row: int, *entries: str | Entry, **style: Any) -> None:
        for column, entry in enumerate(entries):
            self.put(row, column, entry, **style)

    def header(self, row: int, *titles: str, words: int = 1) -> None:
        for column, title in enumerate(titles):
            self.put(row, column, title, align="left" if column < words else "right", **HEADER)


def write_plan(case: Case, path: Path, fault: str = "") -> None:
    """`fault` names the twin to write, if it is not the reference."""
    figures = 3.5 if fault == "clipped-columns" else 14
    layout = {
        "Summary": (_summary, (24, *[14] * 5)),
        "Quarters": (_quarters, (34, *[figures] * 4)),
        "Steps": (_steps, (9, 7, 18, 13, 10, 15, 16, 18)),
        "Inputs": (_inputs, (42, *[12] * 4)),
        "Claims": (_claims, (12, 12, 12, 12, 12, 12)),
        "Staff": (_staff, (14, 14, 9, 14, 14)),
        "Notes": (_notes, (80,)),
    }
    typed = {"typed-summary": ("Summary",), "typed-workings": ("Steps", "Quarters")}.get(fault, ())
    with Workbook(path) as book:
        book.set_properties({"author": FIRM, "created": datetime(2027, 1, 8)})
        for name, (fill, widths) in layout.items():
            fill(_Sheet(book, name, widths, live=name not in typed), case)
        chart = _chart(book, titled=fault != "no-axis-titles")
        book.get_worksheet_by_name("Summary").insert_chart("A14", chart)


def _summary(sheet: _Sheet, case: Case) -> None:
    sheet.put(2, 0, "Throughout, blue figures are typed and black ones calculated.", italic=True)
    titles = ("Required FTE", "Available FTE", "Recruits", "Annual cost", "Peak quarter")
    sheet.header(4, "Team", *titles)
    for row, team in enumerate(TEAMS, 5):
        quarters, recruits = f"Quarters!B{row + 13}:E{row + 13}", case.recruits(team)
        cost = f"=D{row}*Inputs!B{row + 17}*(1+Inputs!B25)"
        sheet.row(
            row,
            team,
            Entry(case.required(team), FTE, f"=MAX({quarters})"),
            Entry(case.available(team), FTE, f"=SUMIF(Staff!A:A,A{row},Staff!E:E)"),
            Entry(recruits, WHOLE, f"=MAX(0,ROUNDUP(B{row}-C{row},0))"),
            Entry(recruits * annual_cost(team), MONEY, cost),
            Entry(case.peak(team), WHOLE, f'="Q"&MATCH(B{row},{quarters},0)'),
        )
    sheet.row(9, "Total annual cost", Entry(case.cost, MONEY, "=SUM(E5:E7)"), bold=True)
    sheet.row(10, "Budget", Entry(case.budget, MONEY, "=Inputs!B26"))
    sheet.row(11, "Budget less cost", Entry(case.headroom, MONEY, "=B10-B9"))
    result = Entry(case.verdict, WHOLE, '=IF(B11>=0,"WITHIN","OVER")')
    sheet.row(12, "Result", result, bold=True)


def _quarters(sheet: _Sheet, case: Case) -> None:
    columns = list(zip(QUARTERS, "BCDE", strict=True))
    titles = {
        3: "New claims",
        9: "Minutes per new claim",
        13: "Workload (hours)",
        17: "Required FTE",
    }
    for row, title in titles.items():
        sheet.header(row, title, *(TEAMS if row == 9 else QUARTER_NAMES))
    for index, product in enumerate(PRODUCTS):
        row = 4 + index
        total = f'=SUMIFS(Claims!E:E,Claims!D:D,"{product}",Claims!B:B,{{}}3)'
        actual = [Entry(case.last_year(product, q), WHOLE, total.format(c)) for q, c in columns]
        sheet.row(row, f"{product}, 2026 actual", *actual)
        grown = f"={{0}}{row}*(1+Inputs!{{0}}{row + 6})"
        forecast = [Entry(case.forecast(product, q), WHOLE, grown.format(c)) for q, c in columns]
        sheet.row(row + 2, f"{product}, 2027 forecast", *forecast)
        work = f"=SUMIFS(Steps!H:H,Steps!A:A,A{row + 6},Steps!D:D,{{}}9)"
        minutes = zip(map(case.processes[product].minutes, TEAMS), "BCD", strict=True)
        sheet.row(row + 6, product, *(Entry(each, FTE, work.format(c)) for each, c in minutes))
    for row, (team, own) in enumerate(zip(TEAMS, "BCD", strict=True), 14):
        work = f"=({{0}}6*{own}10+{{0}}7*{own}11)/60"
        sheet.row(
            row, team, *(Entry(case.hours(team, q), WHOLE, work.format(c)) for q, c in columns)
        )
        fte = case.by_quarter(team)
        sheet.row(row + 4, team, *(Entry(fte[q], FTE, f"={c}{row}/Inputs!B19") for q, c in columns))


def _steps(sheet: _Sheet, case: Case) -> None:
    figures = ("Minutes", "By a handler", "Visits per claim", "Minutes per claim")
    sheet.header(3, "Product", "Step", "Name", "Team", *figures, words=4)
    steps = [(p, step) for p in case.processes.values() for step in p.steps.values()]
    for row, (process, step) in enumerate(steps, 4):
        column = "BC"[PRODUCTS.index(process.product)]
        factors = [FACTORS[decision].format(column) for decision in process.decisions(step.code)]
        visits, handling = process.visits(step.code), process.handling(step.code)
        sheet.row(
            row,
            *(process.product, step.code, step.name, step.team),
            Entry(step.minutes, WHOLE),
            Entry(int(handling > 0), '"Yes";;"No"'),
            Entry(visits, "0.000", f"={'*'.join(factors)}" if factors else ""),
            Entry(visits * handling, FTE, f"=E{row}*F{row}*G{row}"),
        )


def _inputs(sheet: _Sheet, case: Case) -> None:
    sheet.header(4, "Decisions on the process maps", *PRODUCTS)
    labels = ("Declined", "Total loss (Motor); proof missing (Home)", "Sent back for rework")
    for row, (label, decision) in enumerate(zip(labels, FACTORS, strict=True), 5):
        shares = (process.shares[decision] / 100 for process in case.processes.values())
        sheet.row(row, label, *(Entry(share, SHARE) for share in shares))
    sheet.header(9, "Growth, central scenario", *QUARTER_NAMES)
    for row, product in enumerate(PRODUCTS, 10):
        sheet.row(row, product, *(Entry(rate / 100, SHARE) for rate in case.growth[product]))
    sheet.header(13, "Capacity (OP-14, section 3)", "")
    sheet.row(14, "Plan year", Entry(2027, "0"))
    sheet.row(15, "Paid hours a week", Entry(facts.WEEKLY_HOURS, "0.0"))
    sheet.row(16, "Weeks a quarter", Entry(facts.WEEKS, WHOLE))
    sheet.row(17, "Leave, sickness and training", Entry(facts.SHRINKAGE / 100, SHARE))
    sheet.row(18, "Occupancy", Entry(facts.OCCUPANCY / 100, SHARE))
    hours = Entry(facts.PRODUCTIVE_HOURS, FTE, "=B15*B16*(1-B17)*B18")
    sheet.row(19, "Productive hours per FTE per quarter", hours)
    sheet.header(21, "Costs (Finance, 4 January)", "")
    for row, team in enumerate(TEAMS, 22):
        sheet.row(row, f"Salary, {team}", Entry(facts.SALARIES[team], MONEY))
    sheet.row(25, "Employer's costs", Entry(facts.ON_COST / 100, SHARE))
    sheet.row(26, "Budget", Entry(case.budget, MONEY))


def _claims(sheet: _Sheet, case: Case) -> None:
    sheet.header(3, "Month", "Quarter", "Region", "Product", "New claims", words=4)
    for row, month in enumerate((m for m in case.months if m.product in PRODUCTS), 4):
        labels = (f"2026-{month.number:02}", QUARTER_NAMES[month.quarter])
        sheet.row(row, *labels, month.region, month.product, Entry(month.new, WHOLE))


def _staff(sheet: _Sheet, case: Case) -> None:
    sheet.header(3, "Team", "Role", "FTE", "Leaves in", "Counted FTE", words=2)
    for row, post in enumerate(case.posts, 4):
        counted = f'=IF(AND(B{row}="Handler",OR(D{row}="",D{row}>Inputs!B14)),C{row},0)'
        year = Entry(post.leaves.year if post.leaves else None, "0")
        figures = (Entry(post.fte, "0.0"), year, Entry(post.fte * post.counts, "0.0", counted))
        sheet.row(row, post.team, post.role, *figures)


def _notes(sheet: _Sheet, case: Case) -> None:
    sheet.header(3, "Sources and judgements")
    for row, note in enumerate(notes(case), 4):
        sheet.row(row, note, text_wrap=True, valign="top")
        sheet.page.set_row(row - 1, 30)


def _chart(book: Workbook, titled: bool) -> object:
    chart = book.add_chart({"type": "column"})
    for row, colour in enumerate(COLOURS, 18):
        series = {"name": f"=Quarters!$A${row}", "values": f"=Quarters!$B${row}:$E${row}"}
        chart.add_series(
            {**series, "categories": "=Quarters!$B$17:$E$17", "fill": {"color": colour}}
        )
    chart.set_title({"name": "Staff needed by each team", "name_font": {"size": 12}})
    chart.set_x_axis({"name": "Quarter of 2027" if titled else None})
    grid = {"visible": True, "line": {"color": "#d9d9d9"}}
    value_title = "Required FTE" if titled else None
    chart.set_y_axis({"name": value_title, "num_format": "0", "major_gridlines": grid})
    chart.set_legend({"position": "bottom"})
    chart.set_size({"width": 660, "height": 340})
    return chart
