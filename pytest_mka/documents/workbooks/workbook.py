"""Workbooks: read from their XML, recalculated and drawn by LibreOffice."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from .. import cache, libreoffice, limits
from ..description import Description, Part
from ..document import Document, Shot
from ..errors import BadRequest
from ..office import validate
from ..selection import WHOLE, Crop, Selection, page_numbers
from .grid import EVERYWHERE, Area, address

if TYPE_CHECKING:
    import pymupdf

    from ..pictures import Picture
    from .model import Book
    from .trust import Trust

_SHEETS_DRAWN_AHEAD = 12
_LISTED_SCREENS = 8


class SheetPlan(TypedDict):
    name: str
    visible: bool
    is_chart: bool
    screens: list[str]


class Plan(TypedDict):
    """What drawing needs to know, kept so that a picture does not cost a reading."""

    sheets: list[SheetPlan]
    was_calculated: bool
    unknown_cells: int


class Workbook(Document):
    @property
    def _is_xlsx(self) -> bool:
        return self.format.name == "xlsx"

    def jobs(self) -> list[libreoffice.Job]:
        if (marker := self.folder / "converted").exists() and marker.read_text() == "done":
            return []
        drawing = [f"print|pages.pdf|{limits.PRINTED_CELLS}"]
        results = ["recalculate", "save|results.ods|calc8"]
        if not self._is_xlsx:
            return [
                self._job(["save|modern.xlsx|Calc MS Excel 2007 XML", *drawing, *results], marker)
            ]
        for index, sheet in enumerate(self._plan["sheets"][:_SHEETS_DRAWN_AHEAD]):
            drawing += [_range_step(index, screen) for screen in sheet["screens"][:1]]
        # Excel shows the values that a spreadsheet program stored, and replaces a library's.
        steps = drawing + results if self._plan["was_calculated"] else results + drawing
        return [self._job(steps, marker)]

    def _job(self, steps: list[str], marker: Path) -> libreoffice.Job:
        job = libreoffice.Job(self.path, self.format.import_filter, steps, marker, validate(self))
        return replace(job, copy=self._copy) if self._is_xlsx else job

    def _copy(self, source: Path, target: Path) -> None:
        def write(path: Path) -> None:
            from .recalculation import write_copy

            write_copy(self._judged[0], source, path)

        shutil.copyfile(cache.kept_file(self.folder / "for-office.xlsx", write), target)

    def _converted(self, name: str) -> Path:
        for job in self.jobs():
            libreoffice.run(job)
        return self.folder / name

    @cached_property
    def _judged(self) -> "tuple[Book, Trust]":
        from .reader import read_book
        from .trust import Trust

        validate(self)
        book = read_book(self.path if self._is_xlsx else self._converted("modern.xlsx"))
        trust = Trust(book, converted=not self._is_xlsx)
        trust.doubt_what_is_lacking()
        return book, trust

    @cached_property
    def book(self) -> "Book":
        from .recalculation import read_results

        book, trust = self._judged
        _ = self._plan
        read_results(book, self._converted("results.ods"))
        trust.doubt_surprises()
        return book

    @cached_property
    def _plan(self) -> Plan:
        def make() -> Plan:
            from .layout import screens

            book, trust = self._judged
            sheets = [
                SheetPlan(
                    name=sheet.name,
                    visible=sheet.state == "visible",
                    is_chart=sheet.is_chart,
                    screens=[] if sheet.is_chart else [*map(str, screens(sheet))],
                )
                for sheet in book.sheets
            ]
            unknown = sum(not cell.known for sheet in book.sheets for cell in sheet.cells.values())
            return Plan(sheets=sheets, was_calculated=trust.was_calculated, unknown_cells=unknown)

        plan: Plan = cache.kept_json(self.folder / "plan.json", make)
        return plan

    @cached_property
    def _printed(self) -> "pymupdf.Document | None":
        from ..pages import open_converted

        path = self._converted("pages.pdf")
        return open_converted(path) if path.exists() else None

    @cached_property
    def printed_pages(self) -> dict[str, range]:
        """The pages of each sheet that prints. LibreOffice bookmarks the first of each."""
        if self._printed is None:
            return {}
        starts = [(name, page) for _, name, page in self._printed.get_toc()]
        ends = [page for _, page in starts[1:]] + [len(self._printed) + 1]
        return {name: range(page, end) for (name, page), end in zip(starts, ends, strict=False)}

    def page_count(self) -> int | None:
        return None if self._printed is None else len(self._printed)

    def note(self) -> str | None:
        notes = []
        if unknown := self._plan["unknown_cells"]:
            notes.append(
                f"our renderer lacks a function or feature that {unknown} of its cells depend on; "
                "their values are unknown to us, pictures show them as (n/c), and that is no "
                "error in the workbook"
            )
        if not self._converted("pages.pdf").exists():
            notes.append("its used range is too large for us to print: view a sheet or a range")
        return "; ".join(notes) or None

    def describe(self) -> Description:
        from .describing import describe_book

        return describe_book(self.book, self.format, self.printed_pages, self.page_count())

    def select(self, selection: Selection) -> Iterator[Part]:
        if selection.pages is not None:
            return self._printed_parts(selection.pages)
        if selection.sheet is None and selection.range is None:
            return iter(self.description.parts)
        index, area = self._locate(selection.sheet, selection.range)
        if area is None:
            return iter([self.description.parts[index]])
        from .describing import describe_sheet

        return iter([describe_sheet(self.book, self.book.sheets[index], self.printed_pages, area)])

    def _printed_parts(self, pages: str) -> Iterator[Part]:
        from ..pdf_page import describe_page

        for number in page_numbers(pages, self.drawable_pages(), "printed page"):
            part = describe_page(self._require_printed()[number - 1])
            yield replace(part, kind="printed page", needs_ocr=False)

    def cells(self) -> dict[str, dict[str, Any]]:
        from .formulas import readable

        book = self.book
        return {
            sheet.name: {
                address(position): {
                    "value": book.plain(cell.value, cell.style),
                    "formula": readable(cell.formula) if cell.formula else None,
                    "number_format": book.styles[cell.style].number_format,
                    "known": cell.known,
                }
                for position, cell in sorted(sheet.cells.items())
                if cell.is_computed or cell.stored != ""
            }
            for sheet in book.sheets
        }

    def quotable(self) -> list[str]:
        from .describing import readings

        return readings(self.book)

    def has_unread_words(self) -> bool:
        drawings = (sheet.source.related("drawing").root for sheet in self.book.sheets)
        return any(drawing.find(".//pic") for drawing in drawings)

    def _require_printed(self) -> "pymupdf.Document":
        if self._printed is None:
            raise BadRequest(
                "its used range is too large for us to print, so it has no page numbers: "
                f"name a sheet or a range. {self._sheet_names()}"
            )
        return self._printed

    def drawable_pages(self) -> int:
        return len(self._require_printed())

    def draw(self, number: int, crop: Crop) -> "Picture":
        from ..pages import draw

        printed = self._require_printed()
        title = f"Page {number} of {len(printed)} as printed"
        for name, pages in self.printed_pages.items():
            title += f" (sheet {name!r})" if number in pages else ""
        return draw(printed[number - 1], crop, title)

    def picture(self, page: str | None, crop: Crop) -> "Picture":
        names = [sheet["name"] for sheet in self._plan["sheets"]]
        number = int(page) if page and re.fullmatch("[0-9]{1,9}", page) else None
        if number is not None and (page not in names or number <= (self.page_count() or 0)):
            picture = super().picture(page, crop)
        elif page is None or self._index(page) is not None:
            picture = self._draw_sheet(*self._locate(page, None), crop)
        elif "!" in page or Area.parse(page):
            picture = self._draw_sheet(*self._locate(None, page), crop)
        else:
            raise self._no_sheet(page)
        remarks = [picture.caption, self._sheet_names()]
        if self._plan["unknown_cells"]:
            remarks.append(
                "(n/c) marks a formula that our renderer cannot compute: it is no error."
            )
        return replace(picture, caption=" ".join(remarks))

    def shots(self, selection: Selection) -> list[Shot]:
        whole = selection.sheet is None and selection.range is None
        if whole and self._printed is not None:
            return super().shots(selection)
        sheets = self._plan["sheets"]
        chosen = (
            [(index, None) for index in range(len(sheets))]
            if whole
            else [self._locate(selection.sheet, selection.range)]
        )
        views = [
            (index, screen)
            for index, area in chosen
            for screen in (
                [self._viewable(index, area)] if area else sheets[index]["screens"] or [""]
            )
        ]
        views = [
            views[number - 1] for number in page_numbers(selection.pages, len(views), "screen")
        ]
        self._draw_ranges([view for view in views[: limits.RENDERED_PAGES] if view[1]])
        return [
            (_stem(index, screen), partial(self._draw_sheet, index, Area.parse(screen), WHOLE))
            for index, screen in views
        ]

    def _draw_sheet(self, index: int, area: Area | None, crop: Crop) -> "Picture":
        from ..pages import draw, open_converted

        sheet = self._plan["sheets"][index]
        if sheet["is_chart"] and (pages := self.printed_pages.get(sheet["name"])):
            return self.draw(pages[0], crop)
        screens = sheet["screens"] or ["A1:T50"]
        screen = self._viewable(index, area) if area else screens[0]
        self._draw_ranges([(index, screen)])
        title = f"Sheet {sheet['name']!r}{'' if sheet['visible'] else ' (hidden)'}, cells {screen}"
        title += ", with a grid and headings added"
        if area is None and (rest := screens[1:]):
            listed = (
                rest if len(rest) <= _LISTED_SCREENS else [*rest[:_LISTED_SCREENS], "…", rest[-1]]
            )
            title += f". The sheet goes on in {', '.join(listed)}; "
            title += f'ask for page "{sheet["name"]}!{rest[0]}"'
        page = open_converted(self.folder / f"{_stem(index, screen)}.pdf")[0]
        return draw(page, crop, title, on_paper=False)

    def _draw_ranges(self, views: list[tuple[int, str]]) -> None:
        self._converted("")
        if missing := [
            view for view in views if not (self.folder / f"{_stem(*view)}.pdf").exists()
        ]:
            steps = [] if self._plan["was_calculated"] else ["recalculate"]
            steps += [_range_step(*view) for view in missing]
            name = f"{_stem(*missing[0])}+{_stem(*missing[-1])}+{len(missing)}"
            libreoffice.run(self._job(steps, self.folder / name))

    def _viewable(self, index: int, area: Area) -> str:
        screens = [
            screen
            for text in self._plan["sheets"][index]["screens"]
            if (screen := Area.parse(text))
        ]
        if str(area) in self._plan["sheets"][index]["screens"]:
            return str(area)
        if len(area.rows) > limits.RANGE_ROWS or len(area.columns) > limits.RANGE_COLUMNS:
            used = Area.around(corner for a in screens for corner in (a[:2], a[2:])) or EVERYWHERE
            area = area.overlap(used) or area
        if len(area.rows) > limits.RANGE_ROWS or len(area.columns) > limits.RANGE_COLUMNS:
            raise BadRequest(
                f"{area} is too large to read in one picture: ask for at most "
                f"{limits.RANGE_ROWS} rows and {limits.RANGE_COLUMNS} columns"
            )
        return str(area)

    def _locate(self, name: str | None, cells: str | None) -> tuple[int, Area | None]:
        if cells and "!" in cells:
            name, _, cells = cells.rpartition("!")
        area = Area.parse(cells) if cells else None
        if cells and area is None:
            raise BadRequest(f"{cells!r} is not a range such as A1:F40")
        if name is None:
            sheets = self._plan["sheets"]
            return next((i for i, sheet in enumerate(sheets) if sheet["visible"]), 0), area
        if (index := self._index(name)) is None:
            raise self._no_sheet(name)
        return index, area

    def _index(self, name: str) -> int | None:
        names = [sheet["name"].strip().lower() for sheet in self._plan["sheets"]]
        unquoted = re.sub("^'(.*)'$", r"\1", name).replace("''", "'")
        wanted = [text.strip().lower() for text in (name, unquoted)]
        return next((names.index(text) for text in wanted if text in names), None)

    def _no_sheet(self, name: str) -> BadRequest:
        return BadRequest(f"it has no sheet {name!r}. {self._sheet_names()}")

    def _sheet_names(self) -> str:
        names = [
            repr(sheet["name"]) + ("" if sheet["visible"] else " (hidden)")
            for sheet in self._plan["sheets"]
        ]
        return f"Sheets: {', '.join(names)}."


def _stem(index: int, screen: str) -> str:
    return f"sheet-{index + 1}-{screen.replace(':', '-')}".rstrip("-")


def _range_step(index: int, screen: str) -> str:
    return f"range|{_stem(index, screen)}.pdf|{index}|{screen}"
