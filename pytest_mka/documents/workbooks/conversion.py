"""Take a workbook through LibreOffice, once, for its values and its pictures."""

import hashlib
import shutil
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from .. import cache, libreoffice, limits
from ..office import Converted
from .plan import Plan, SheetPlan, View

if TYPE_CHECKING:
    from .model import Book
    from .trust import Trust

_SHEETS_DRAWN_AHEAD = 12
_XLSX = "Calc MS Excel 2007 XML"


class ConvertedWorkbook(Converted):
    @property
    def _is_xlsx(self) -> bool:
        return self.format.name == "xlsx"

    def steps(self) -> list[str]:
        drawing = [f"print|pages.pdf|{limits.PRINTED_CELLS}"]
        results = [f"display|shown|{limits.DISPLAYED_CELLS}"]
        if not self._is_xlsx or self.plan.has_formulas:
            results = ["recalculate", f"save|results.xlsx|{_XLSX}", *results]
        if not self._is_xlsx:
            return [f"save|modern.xlsx|{_XLSX}", *drawing, *results]
        sheets = range(min(len(self.plan.sheets), _SHEETS_DRAWN_AHEAD))
        firsts = (self.plan.screens(sheet)[0] for sheet in sheets)
        drawing += [_range_step(view) for view in firsts if view.cells]
        # Excel shows the values that a spreadsheet program stored, and replaces a library's.
        return drawing + results if self.plan.was_calculated else results + drawing

    def job(self, steps: list[str], name: str) -> libreoffice.Job:
        job = super().job(steps, name)
        return replace(job, copy=self._copy) if self._is_xlsx else job

    def _copy(self, source: Path, target: Path) -> None:
        def write(path: Path) -> None:
            from .recalculation import write_copy

            write_copy(self._judged[0], source, path)

        shutil.copyfile(cache.kept_file(self.folder / "for-office.xlsx", write), target)

    def range_pdfs(self, views: list[View]) -> list[Path]:
        paths = [self.converted(f"{view.stem}.pdf") for view in views]
        missing = (view for view, path in zip(views, paths, strict=True) if not path.exists())
        if steps := [*map(_range_step, missing)]:
            name = hashlib.sha256(repr(steps).encode()).hexdigest()[:16]
            first = [] if self.plan.was_calculated else ["recalculate"]
            libreoffice.run(self.job(first + steps, name))
        return paths

    @cached_property
    def _judged(self) -> "tuple[Book, Trust]":
        from .reader import read_book
        from .trust import Trust

        self.validate()
        book = read_book(self.path if self._is_xlsx else self.converted("modern.xlsx"))
        trust = Trust(book, converted=not self._is_xlsx)
        trust.doubt_what_is_lacking()
        return book, trust

    @cached_property
    def book(self) -> "Book":
        from .recalculation import read_displayed, read_results

        book, trust = self._judged
        read_results(book, self.converted("results.xlsx"))
        for number, sheet in enumerate(book.sheets, 1):
            for path in self.folder.glob(f"shown-{number}-*.csv"):
                read_displayed(book, sheet, path)
        trust.doubt_surprises()
        return book

    @cached_property
    def plan(self) -> Plan:
        kept = cache.kept_json(self.folder / "plan.json", lambda: asdict(self._make_plan()))
        return Plan(**kept | {"sheets": [SheetPlan(**sheet) for sheet in kept["sheets"]]})

    def _make_plan(self) -> Plan:
        from .layout import screens

        book, trust = self._judged
        sheets = [
            SheetPlan(
                sheet.name,
                visible=sheet.state == "visible",
                is_chart=sheet.is_chart,
                screens=[] if sheet.is_chart else [*map(str, screens(sheet))],
            )
            for sheet in book.sheets
        ]
        computed = [c for sheet in book.sheets for c in sheet.cells.values() if c.is_computed]
        unknown = sum(not cell.known for cell in computed)
        return Plan(sheets, trust.was_calculated, unknown, has_formulas=bool(computed))


def _range_step(view: View) -> str:
    return f"range|{view.stem}.pdf|{view.sheet}|{view.cells}"
