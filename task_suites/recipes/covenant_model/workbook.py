"""The covenant model: as handed over, with September blank, and as completed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook  # type: ignore[import-untyped]

from recipes.covenant_model.case import (
    BORROWER,
    FALLS,
    LENDER,
    MARGINS,
    MINIMUM_CASH,
    MINIMUM_COVER,
    QUARTERS,
    SHAREHOLDER_INTEREST,
    SHAREHOLDER_LOAN,
    Case,
    Debt,
    Period,
    Quarter,
)

MONEY = {"num_format": "#,##0;(#,##0);0", "align": "right"}
RATIO = {"num_format": '0.00"x"', "align": "right"}
PERCENT = {"num_format": "0.00%", "align": "right"}
FORMATS = {14: RATIO, 15: RATIO, 20: RATIO, 21: RATIO, 29: PERCENT}  # By row of Covenants.
HEADER = {"bold": True, "font_color": "white", "bg_color": "#1b3358"}
SECTION = {"bold": True, "bg_color": "#dde3ec"}
TYPED = {"font_color": "#0000ff"}
TO_FILL = {"bg_color": "#fff8dc"}
WRAPPED = {"text_wrap": True, "valign": "top"}
JUNE_NOTE = ("30 Jun 2026", "Figures agreed to the signed Q2 accounts and the June certificate.")


@dataclass(frozen=True)
class Line:
    label: str
    value: float | str | None = None  # None makes the line a section heading.
    formula: str | None = None
    clause: str = ""


@dataclass(frozen=True)
class Completion:
    """The analyst's part of the model. A flawed twin turns one of these off."""

    notes: Sequence[str]
    live: bool = True
    axis_titles: bool = True
    tall_rows: bool = True


class _Sheet:
    def __init__(self, book: Workbook, name: str, widths: Sequence[int], subtitle: str) -> None:
        self._book = book
        self._sheet = book.add_worksheet(name)
        self._sheet.hide_gridlines(2)
        self._sheet.set_paper(9)
        self._sheet.fit_to_pages(1, 1)
        for column, width in enumerate(widths):
            self._sheet.set_column(column, column, width)
        self.put("A1", f"{BORROWER}: {name.lower()}", {"bold": True, "font_size": 14})
        self.put("A2", subtitle, {"italic": True})

    def put(
        self, cell: str, value: object, style: dict[str, Any], formula: str | None = None
    ) -> None:
        cell_format = self._book.add_format({"font_name": "Arial", "font_size": 10, **style})
        if formula:
            self._sheet.write_formula(cell, formula, cell_format, value)
        else:
            self._sheet.write(cell, value, cell_format)

    def band(self, row: int, texts: Sequence[str], style: dict[str, Any], words: int = 1) -> None:
        """Fill a row; its first `words` cells stand over text, and the others over figures."""
        for index, text in enumerate(texts):
            align = "left" if index < words else "right"
            self.put(f"{'ABCDEF'[index]}{row}", text, {**style, "align": align})

    def note(self, row: int, test_date: str, text: str, tall: bool) -> None:
        self.put(f"A{row}", test_date, WRAPPED)
        self.put(f"B{row}", text, WRAPPED)
        # LibreOffice does not grow a row to fit its wrapped text on opening.
        self._sheet.set_row(row - 1, 18 + 13 * (len(text) // 60) if tall else 13)

    def chart(self, cell: str, chart: object) -> None:
        self._sheet.insert_chart(cell, chart)

    def september(self, cell: str, line: Line, style: dict[str, Any], completed: bool) -> None:
        style = {**style, **TO_FILL, **({} if line.formula else TYPED)}
        if completed:
            self.put(cell, line.value, style, line.formula)
        else:
            self.put(cell, None, style)


def write_model(case: Case, path: Path, done: Completion | None = None) -> None:
    """Write the model as it is handed over or, given what the analyst has `done`, completed."""
    with Workbook(path) as book:
        book.set_properties({"author": LENDER, "created": datetime(2026, 7, 28)})
        _covenants_sheet(book, case, done)
        _inputs_sheet(book, case, completed=done is not None)
        sheet = _Sheet(book, "Notes", (14, 66), "Sources and judgements, one to a row")
        sheet.band(4, ("Test date", "Note"), HEADER, words=2)
        entries = [JUNE_NOTE, *(("30 Sep 2026", note) for note in (done.notes if done else ()))]
        for row, (test_date, note) in enumerate(entries, 5):
            sheet.note(row, test_date, note, tall=done is None or done.tall_rows)
        if done:
            _sensitivity_sheet(book, case.september, done.axis_titles)


def _sensitivity_sheet(book: Workbook, period: Period, axis_titles: bool) -> None:
    subtitle = "30 September 2026, £000. Net Debt is held constant."
    sheet = _Sheet(book, "Sensitivity", [17] * 5, subtitle)
    sheet.band(4, ("Fall in EBITDA", "EBITDA", "Leverage", "Maximum", "Result"), HEADER, words=0)
    for row, fall in enumerate(FALLS, 5):
        leverage = period.stressed(fall)
        result = "PASS" if leverage <= period.limit else "BREACH"
        sheet.put(f"A{row}", fall / 100, {"num_format": "0%", **TYPED})
        sheet.put(f"B{row}", period.ebitda * (1 - fall / 100), MONEY, f"=Covenants!D9*(1-A{row})")
        sheet.put(f"C{row}", leverage, RATIO, f"=Covenants!D12/B{row}")
        sheet.put(f"D{row}", period.limit, RATIO, "=Covenants!D15")
        sheet.put(f"E{row}", result, MONEY, f'=IF(C{row}<=D{row},"PASS","BREACH")')
    sheet.chart("A11", _sensitivity_chart(book, axis_titles))


def _sensitivity_chart(book: Workbook, axis_titles: bool) -> object:
    chart = book.add_chart({"type": "line"})
    for column, colour, dash in (("C", "#1b3358", "solid"), ("D", "#c01818", "dash")):
        series = {
            "name": f"=Sensitivity!${column}$4",
            "categories": "=Sensitivity!$A$5:$A$9",
            "values": f"=Sensitivity!${column}$5:${column}$9",
            "line": {"color": colour, "dash_type": dash},
        }
        chart.add_series(series)
    across, up = ("Fall in EBITDA", "Net Debt / EBITDA") if axis_titles else (None, None)
    chart.set_title({"name": "Leverage if EBITDA falls", "name_font": {"size": 12}})
    chart.set_x_axis({"name": across, "num_format": "0%"})
    chart.set_y_axis({"name": up, "num_format": RATIO["num_format"], "min": 3})
    chart.set_legend({"position": "bottom"})
    chart.set_size({"width": 610, "height": 360})
    return chart


def _covenants_sheet(book: Workbook, case: Case, done: Completion | None) -> None:
    subtitle = (
        "£000. June is as certified. Blue is typed, black is calculated; shaded is this quarter."
    )
    sheet = _Sheet(book, "Covenants", (52, 9, 15, 15), subtitle)
    sheet.band(4, ("Four quarters to", "Clause", "30 Jun 2026", "30 Sep 2026"), HEADER, words=2)
    lines = zip(_covenant_lines(case.june), _covenant_lines(case.september), strict=True)
    for row, (june, line) in enumerate(lines, 5):
        if line.value is None:
            sheet.band(row, (line.label, line.clause, "", ""), SECTION, words=2)
            continue
        weight = {"bold": row in (9, 12, 14, 17, 20, 22, 26)}
        style = {**FORMATS.get(row, MONEY), **weight}
        sheet.put(f"A{row}", line.label, weight)
        sheet.put(f"B{row}", line.clause, {})
        sheet.put(f"C{row}", june.value, {**style, **TYPED})
        entry = line if done and done.live else replace(line, formula=None)
        sheet.september(f"D{row}", entry, style, completed=done is not None)


def _covenant_lines(period: Period) -> list[Line]:
    """Rows 5 to 29."""
    leverage, cover, cash = period.results.values()
    capped = "=MIN(SUM(Inputs!C7:F7),Inputs!F19)"
    *bands, (_, lowest) = MARGINS.items()
    grid = "".join(f"IF(D14>{floor},{margin}%," for floor, margin in bands)
    return [
        Line("Operating profit", period.total("operating_profit"), "=SUM(Inputs!C5:F5)"),
        Line("Depreciation and amortisation", period.total("depreciation"), "=SUM(Inputs!C6:F6)"),
        Line("Exceptional costs added back", period.add_back, capped),
        Line("Less gains on disposal", period.total("disposal_gain"), "=SUM(Inputs!C8:F8)"),
        Line("EBITDA", period.ebitda, "=D5+D6+D7-D8", "12.2"),
        Line("Borrowings", period.debt.borrowings, "=SUM(Inputs!F12:F14)", "12.3"),
        Line("Less Cash", period.debt.free_cash, "=Inputs!F16", "12.4"),
        Line("Net Debt", period.debt.net, "=D10-D11", "12.4"),
        Line("Leverage", clause="13.1"),
        Line("Net Debt / EBITDA", period.leverage, "=D12/D9"),
        Line("Maximum", period.limit),
        Line("EBITDA headroom (negative is a shortfall)", period.headroom, "=D9-D12/D15"),
        Line("Result", leverage, '=IF(D14<=D15,"PASS","BREACH")'),
        Line("Interest cover", clause="13.2"),
        Line("Finance Charges", period.total("interest"), "=SUM(Inputs!C9:F9)", "12.5"),
        Line("EBITDA / Finance Charges", period.cover, "=D9/D19"),
        Line("Minimum", MINIMUM_COVER),
        Line("Result", cover, '=IF(D20>=D21,"PASS","BREACH")'),
        Line("Minimum cash", clause="13.3"),
        Line("Lowest Friday Cash in the quarter", period.lowest_cash, "=Inputs!F20"),
        Line("Minimum", MINIMUM_CASH),
        Line("Result", cash, '=IF(D24>=D25,"PASS","BREACH")'),
        Line("Debt capacity and pricing"),
        Line("Net Debt headroom (negative is an excess)", period.debt_headroom, "=D15*D9-D12"),
        Line(
            "Margin for the next quarter",
            period.margin / 100,
            f"={grid}{lowest}%{')' * len(bands)}",
            "15.1",
        ),
    ]


def _inputs_sheet(book: Workbook, case: Case, completed: bool) -> None:
    sheet = _Sheet(book, "Inputs", (42, *[11] * 5), "£000. Enter costs as positive figures.")
    sheet.band(4, ("Profit and loss", *QUARTERS), HEADER)
    columns = dict(zip("BCDEF", map(_profit_inputs, case.quarters), strict=True))
    _input_block(sheet, 5, columns, completed)
    periods = {"E": case.june, "F": case.september}
    dates = ("", "", "", "30 Jun 26", "30 Sep 26")
    sheet.band(11, ("Borrowings and cash", *dates), HEADER)
    _input_block(sheet, 12, {key: _debt_inputs(p.debt) for key, p in periods.items()}, completed)
    sheet.band(18, ("Other", *dates), HEADER)
    _input_block(sheet, 19, {key: _other_inputs(p) for key, p in periods.items()}, completed)


def _input_block(sheet: _Sheet, top: int, columns: dict[str, list[Line]], completed: bool) -> None:
    for column, lines in columns.items():
        for row, line in enumerate(lines, top):
            if column == "F":
                sheet.put(f"A{row}", line.label, {})
                sheet.september(f"F{row}", line, MONEY, completed)
            else:
                sheet.put(f"{column}{row}", line.value, {**MONEY, **TYPED})


def _profit_inputs(quarter: Quarter) -> list[Line]:
    return [
        Line("Operating profit", quarter.operating_profit),
        Line("Depreciation and amortisation", quarter.depreciation),
        Line("Exceptional costs", quarter.exceptional),
        Line("Gain on sale of plant", quarter.disposal_gain),
        Line("Bank and lease interest", quarter.interest),
        Line("Shareholder loan interest", SHAREHOLDER_INTEREST),
    ]


def _debt_inputs(debt: Debt) -> list[Line]:
    return [
        Line("Term loan", debt.term_loan),
        Line("Revolving facility, drawn", debt.revolver),
        Line("Lease liabilities", debt.leases),
        Line("Shareholder loan", SHAREHOLDER_LOAN),
        Line("Cash in current accounts", debt.free_cash),
        Line("Cash in deposit account", debt.escrow),
    ]


def _other_inputs(period: Period) -> list[Line]:
    return [
        Line("Cap on exceptional costs", period.cap),
        Line("Lowest Friday Cash in the quarter", period.lowest_cash),
    ]
