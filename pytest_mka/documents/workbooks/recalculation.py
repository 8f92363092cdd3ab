"""The copy of a workbook that LibreOffice is given, and the values that come back."""

import csv
import shutil
import zipfile
from collections import defaultdict
from pathlib import Path

from lxml import etree

from .. import limits
from ..errors import RendererError, Unreadable
from ..office_text.markup import Element, to_number
from .functions import with_prefixes
from .model import Book, Cell, Error, Sheet
from .reader import member_name, place, read_book

NOT_COMPUTED = "(n/c)"

_EXCEL_ERRORS = {"Err:502": "#NUM!", "Err:503": "#NUM!", "Err:504": "#VALUE!"}


def write_copy(book: Book, source: Path, target: Path) -> None:
    """Copy an xlsx, with constants for the formulas that LibreOffice would get wrong."""
    changed = [sheet for sheet in book.sheets if any(map(_needs_change, sheet.cells.values()))]
    if not changed:
        shutil.copyfile(source, target)
        return
    with zipfile.ZipFile(source) as original, zipfile.ZipFile(target, "w") as copy:
        sheets = {member_name(original, sheet.source.name): sheet for sheet in changed}
        for name in dict.fromkeys(original.namelist()):
            data = original.read(name)
            copy.writestr(name, _rewritten(sheets[name], data) if name in sheets else data)


def _needs_change(cell: Cell) -> bool:
    return bool(cell.doubt or (cell.formula and with_prefixes(cell.formula) != cell.formula))


def _rewritten(sheet: Sheet, xml: bytes) -> bytes:
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False))
    number = 0
    for row in root.iterfind("{*}sheetData/{*}row"):
        number = int(to_number(row.get("r", ""), number + 1))
        position = (number, 0)
        for element in row.iterchildren("{*}c"):
            position = place(element, number, position[1])
            if (cell := sheet.cells.get(position)) and cell.is_computed:
                _rewrite_cell(element, cell)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True)


def _rewrite_cell(element: Element, cell: Cell) -> None:
    formula = element.find("{*}f")
    if not cell.known:
        element[:] = []
        element.set("t", "str")
        etree.SubElement(element, element.tag[:-1] + "v").text = NOT_COMPUTED
    elif formula is not None and cell.doubt:
        element.remove(formula)
    elif formula is not None and cell.formula:
        # The first cell of a shared formula may have become a constant.
        if formula.get("t") == "shared":
            formula.attrib.clear()
        formula.text = with_prefixes(cell.formula)


def read_results(book: Book, recalculated: Path) -> None:
    computed = [
        {position: cell for position, cell in sheet.cells.items() if cell.is_computed}
        for sheet in book.sheets
    ]
    if not any(computed):
        return
    try:
        results = read_book(recalculated, computed).sheets
    except Unreadable as error:
        raise RendererError("LibreOffice wrote a workbook that cannot be read") from error
    for cells, sheet in zip(computed, results, strict=False):
        for position in cells.keys() & sheet.cells.keys():
            cell, value = cells[position], sheet.cells[position].stored
            # LibreOffice tells true from 1 by the number format alone.
            is_truth = isinstance(cell.stored, bool) and cell.stored == value
            cell.recalculated = cell.stored if is_truth else value


def read_displayed(book: Book, sheet: Sheet, table: Path) -> None:
    columns = defaultdict(list)
    for (row, column), cell in sheet.cells.items():
        if book.styles[cell.style].number_format != "General" or cell.is_computed:
            columns[row].append(column)
    csv.field_size_limit(limits.TEXT_BYTES)
    with table.open(encoding="utf-8", errors="replace", newline="") as file:
        for row, fields in enumerate(csv.reader(file), 1):
            for column in columns.get(row, ()):
                _note_text(book, sheet.cells[row, column], "".join(fields[column - 1 : column]))


def _note_text(book: Book, cell: Cell, text: str) -> None:
    if isinstance(cell.recalculated, Error) and text.startswith("Err:"):
        # An xlsx has no way to say "circular" or "malformed".
        cell.recalculated = Error(_EXCEL_ERRORS.get(text, text))
    elif book.styles[cell.style].number_format != "General":
        cell.shown = text
