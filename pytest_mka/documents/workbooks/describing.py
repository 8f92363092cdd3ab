"""Put a workbook into words."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby

from ..description import Description, Part
from ..formats import Format
from ..office_text.wording import count, label, listed, quote, when
from . import notes, settings
from .formulas import is_unbalanced, readable
from .functions import with_prefixes
from .grid import EVERYWHERE, Area, Position, address, rectangles
from .model import Book, Cell, Error, Sheet, Value
from .trust import same

_LEGEND = (
    "`B2 5` is typed in; `B3 =B2*2 → 10` is a formula and its value, recalculated unless it says "
    "otherwise; the stored value is given where it differs"
)
_LISTED_RANGES = 12
_CELLS_PER_LINE = 20
_ERROR_MEANINGS = {"Err:522": " (circular reference)", "Err:523": " (does not converge)"}
_FLAGS: dict[str, Callable[[Cell], object]] = {
    "ERROR values": lambda cell: isinstance(cell.value, Error),
    "formulas with unbalanced brackets, which LibreOffice fixes but Excel rejects": (
        lambda cell: cell.formula and is_unbalanced(cell.formula)
    ),
    "values unknown to us, through no fault of the file": lambda cell: not cell.known,
    "stored values that recalculation changes": lambda cell: _is_stale(cell) and cell.stored != 0,
    "results stored as 0, as some libraries do until Excel recalculates": (
        lambda cell: _is_stale(cell) and cell.stored == 0
    ),
    "newer functions without the _xlfn. prefix, which Excel may ask to have entered again": (
        lambda cell: not cell.doubt and with_prefixes(cell.formula or "") != (cell.formula or "")
    ),
}


def describe_book(
    book: Book, format: Format, printed: dict[str, range], pages: int | None
) -> Description:
    outline = [
        count(len(book.sheets), "sheet") + when(pages, f", {count(pages or 0, 'page')} as printed"),
        *(f"  {_summary(sheet)}" for sheet in book.sheets),
        _LEGEND,
    ]
    if book.root.find("calcPr").get("calcMode") == "manual":
        outline.append("calculation is set to manual")
    if book.source.related("vbaProject").name:
        outline.append("it holds VBA macros, which were not run")
    if format.name != "xlsx":
        outline.append("read through a conversion to xlsx, which may alter styling")
    parts = [describe_sheet(book, sheet, printed, EVERYWHERE) for sheet in book.sheets]
    names = [
        f"{label(name.get('name'))} {readable(name.text)}" + when(name.flag("hidden"), " (hidden)")
        for name in book.root.all("definedNames/definedName")
        if not name.get("name").startswith("_xl")
    ]
    return Description(format.label, outline, parts + ([Part("names", "", names)] if names else []))


def _summary(sheet: Sheet) -> str:
    cells = sheet.cells.values()
    formulas = sum(cell.is_computed for cell in cells)
    typed = sum(isinstance(cell.stored, float) and not cell.is_computed for cell in cells)
    errors = sum(isinstance(cell.value, Error) for cell in cells)
    charts = len(sheet.source.related("drawing").root.all(".//graphicData/chart"))
    return f"{quote(sheet.name)}: " + listed(
        when(sheet.state != "visible", "HIDDEN"),
        "a chart sheet" if sheet.is_chart else str(Area.around(sheet.cells) or "no cells"),
        when(formulas, count(formulas, "formula")),
        when(typed, count(typed, "typed-in number")),
        when(errors, count(errors, "ERROR value")),
        when(charts, count(charts, "chart")),
        when(sheet.source.related("comments").name, "comments"),
    )


def describe_sheet(book: Book, sheet: Sheet, printed: dict[str, range], area: Area) -> Part:
    cells = {
        position: sheet.cells[position] for position in sorted(filter(area.holds, sheet.cells))
    }
    floating = [*notes.comments(book, sheet), *notes.drawings(book, sheet)]
    floating = [note for note in floating if note.area.overlap(area)]
    concealed = _concealed(book, sheet, cells)
    lines = [
        *([] if sheet.state == "visible" else [f"this sheet is HIDDEN ({sheet.state})"]),
        settings.printing(book, sheet, printed.get(sheet.name)),
        *settings.settings(book, sheet, area),
        *_flags(cells),
        *(f"HIDDEN ({why}): {_some(places)}" for why, places in concealed.items() if why),
        *(
            _cell_lines(book, cells)
            if cells
            else [f"no cells{when(area != EVERYWHERE, f' in {area}')}"]
        ),
        *(line for note in floating for line in note.lines),
        *_formatting(book, sheet, cells, area),
    ]
    words = [
        sheet.name,
        *_rows(cells, lambda cell: _displayed(book, cell)),
        *(note.words for note in floating),
        *settings.margin_texts(sheet).values(),
    ]
    unseen = {place: cells[place] for place in sorted({p for ps in concealed.values() for p in ps})}
    hidden = _rows(unseen, lambda cell: _displayed(book, cell))
    hidden += [note.words for note in floating if note.hidden or sheet.state != "visible"]
    text = "\n".join(filter(None, words))
    return Part("sheet", sheet.name, lines, text, [*filter(None, hidden)])


def readings(book: Book) -> list[str]:
    """Each sheet's rows as stored, as trusted and as formulas."""
    ways: list[Callable[[Cell], str]] = [
        lambda cell: _bare(book, cell.stored, cell),
        lambda cell: _bare(book, cell.value, cell),
        lambda cell: f"={cell.formula}" if cell.formula else _displayed(book, cell),
        lambda cell: readable(cell.formula) if cell.formula else _displayed(book, cell),
    ]
    sheets = [dict(sorted(sheet.cells.items())) for sheet in book.sheets]
    return ["\n".join(_rows(cells, way)) for cells in sheets for way in ways]


def _rows(cells: dict[Position, Cell], words: Callable[[Cell], str]) -> list[str]:
    rows = groupby(cells.items(), lambda item: item[0][0])
    return ["\t".join(words(cell) for _, cell in row) for _, row in rows]


def _displayed(book: Book, cell: Cell) -> str:
    return _shown(cell) or _bare(book, cell.value, cell)


def _shown(cell: Cell) -> str:
    """LibreOffice's text for the cell, when that is of the value that we trust."""
    is_current = not cell.is_computed or same(cell.value, cell.recalculated)
    is_plain = isinstance(cell.value, Error) or not cell.known
    return (cell.shown or "").strip() if is_current and not is_plain else ""


def _bare(book: Book, value: Value, cell: Cell) -> str:
    plain = book.plain(value, cell.style)
    if isinstance(plain, bool):
        return str(plain).upper()
    return f"{plain:.15g}" if isinstance(plain, float) else "" if plain is None else str(plain)


def _literal(book: Book, value: Value, cell: Cell) -> str:
    if isinstance(value, Error):
        meaning = _ERROR_MEANINGS.get(value, when(value.startswith("Err:"), " (malformed formula)"))
        return f"{value}{meaning}"
    return quote(value) if isinstance(value, str) else _bare(book, value, cell) or "empty"


def _is_stale(cell: Cell) -> bool:
    return (
        cell.is_computed
        and not cell.doubt
        and cell.stored is not None
        and not same(cell.stored, cell.value)
    )


def _cell_lines(book: Book, cells: dict[Position, Cell]) -> Iterator[str]:
    for _, row in groupby(cells.items(), lambda item: item[0][0]):
        entries = [f"{address(position)} {_entry(book, cell)}" for position, cell in row]
        for start in range(0, len(entries), _CELLS_PER_LINE):
            yield " | ".join(entries[start : start + _CELLS_PER_LINE])


def _entry(book: Book, cell: Cell) -> str:
    value, shown = _literal(book, cell.value, cell), _shown(cell)
    if shown and shown != _bare(book, cell.value, cell).strip():
        value += f" shown {quote(shown)}"
    if not cell.is_computed:
        return value
    formula = readable(cell.formula).replace("\n", " ") if cell.formula else ""
    if cell.array:
        formula = f"{{{formula}}} over {cell.array}" if formula else f"(in {cell.array})"
    if not cell.known:
        return f"{formula} → unknown to us ({cell.doubt})"
    if cell.doubt:
        return f"{formula} → {value} (as stored; {cell.doubt})"
    stored = when(_is_stale(cell), f" (stored {_literal(book, cell.stored, cell)})")
    return f"{formula} → {value}{stored}"


def _flags(cells: dict[Position, Cell]) -> Iterator[str]:
    notable = {p: c for p, c in cells.items() if c.is_computed or isinstance(c.stored, Error)}
    for words, applies in _FLAGS.items():
        if places := [position for position, cell in notable.items() if applies(cell)]:
            yield f"{words}: {_some(places)}"
    if empty := sum(cell.is_computed and cell.stored is None for cell in cells.values()):
        yield f"formulas with no stored value, which Excel calculates on opening: {empty}"


def _some(positions: list[Position]) -> str:
    areas = rectangles(positions)
    rest = len(areas) - _LISTED_RANGES
    return listed(
        *map(str, areas[:_LISTED_RANGES]), when(rest > 0, f"and {rest} more ranges below")
    )


def _concealed(book: Book, sheet: Sheet, cells: dict[Position, Cell]) -> dict[str, list[Position]]:
    """Cells that cannot be seen, by the reason. That of a hidden row or sheet is told elsewhere."""
    # A table's style or a conditional format may give a cell a fill that we do not see here.
    painted = [
        area
        for ranges in (
            *(group.get("sqref") for group in sheet.root.all("conditionalFormatting")),
            *(
                book.package.node(t).get("ref")
                for t in book.package.related(sheet.source.name, "table")
            ),
        )
        for area in map(Area.parse, ranges.split())
        if area
    ]
    found = defaultdict(list)
    for position, cell in cells.items():
        bands = (sheet.rows.get(position[0]), sheet.columns.get(position[1]))
        if sheet.state != "visible" or any(band and band.hidden for band in bands):
            found[""].append(position)
        elif (why := book.styles[cell.style].conceals) and cell.value not in (None, ""):
            found[why] += [] if any(area.holds(position) for area in painted) else [position]
    return {why: places for why, places in found.items() if places}


def _formatting(book: Book, sheet: Sheet, cells: dict[Position, Cell], area: Area) -> Iterator[str]:
    places = defaultdict(list)
    for position, cell in cells.items():
        places[book.styles[cell.style].words].append(position)
    for position, style in sheet.blanks.items():
        if book.styles[style].marks_blank and area.holds(position):
            places[book.styles[style].words].append(position)
    for words, positions in places.items():
        yield f"style of {', '.join(map(str, rectangles(positions)))}: {words or 'default'}"
    for position, text in sheet.rich.items():
        if area.holds(position):
            runs = (
                f"{quote(r.find('t').text)} {book.styles.font(r.find('rPr'))}"
                for r in text.all("r")
            )
            yield f"styles within {address(position)}: {'; '.join(run.strip() for run in runs)}"
