"""The copy of a workbook that LibreOffice is given, and the values that come back."""

import re
import shutil
import zipfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from lxml import etree

from ..office_text.markup import Element, to_number
from .functions import with_prefixes
from .grid import Position
from .model import Book, Cell, Error, Sheet, Value
from .reader import member_name, place, stream

NOT_COMPUTED = "(n/c)"

_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_KIND = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_DURATION = re.compile(r"(-?)PT(\d+)H(\d+)M([\d.]+)S")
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


def read_results(book: Book, ods: Path) -> None:
    """Fill in each cell's recalculated value, and its text as displayed."""
    index, row = 0, 1
    with zipfile.ZipFile(ods) as archive, archive.open("content.xml") as file:
        for _, element in stream(file, "table", "table-row"):
            if _is_in_drawing(element):
                continue
            if element.tag == f"{_TABLE}table":
                index, row = index + 1, 1
            elif index < len(book.sheets):
                repeats = int(element.get(f"{_TABLE}number-rows-repeated", 1))
                _read_row(book, book.sheets[index], element, range(row, row + repeats))
                row += repeats
            element.clear()
            element.getparent().remove(element)


def _is_in_drawing(element: Element) -> bool:
    return next(element.iterancestors("{*}frame"), None) is not None


def _read_row(book: Book, sheet: Sheet, row: Element, numbers: range) -> None:
    for columns, element in _filled(row):
        shown = "\n".join(map(_text, element.iterchildren(f"{_TEXT}p")))
        positions: Iterator[Position] = ((n, column) for n in numbers for column in columns)
        for cell in filter(None, map(sheet.cells.get, positions)):
            if cell.is_computed:
                value = _value(element, shown, book.epoch)
                # LibreOffice tells true from 1 by the number format alone.
                is_truth = isinstance(cell.stored, bool) and cell.stored == value
                cell.recalculated = cell.stored if is_truth else value
            if book.styles[cell.style].number_format != "General":
                cell.shown = shown


def _filled(row: Element) -> Iterator[tuple[range, Element]]:
    column = 1
    for element in row:
        repeats = int(element.get(f"{_TABLE}number-columns-repeated", 1))
        if len(element) or element.get(f"{_TABLE}formula"):
            yield range(column, column + repeats), element
        column += repeats


def _text(element: Element) -> str:
    if element.tag == f"{_TEXT}s":
        return " " * int(element.get(f"{_TEXT}c", 1))
    if element.tag == f"{_TEXT}tab":
        return "\t"
    return (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)


def _value(element: Element, shown: str, epoch: datetime) -> Value:
    match element.get(_KIND):
        case "error":
            return Error(_EXCEL_ERRORS.get(shown, shown))
        case "boolean":
            truth = element.get(f"{_OFFICE}boolean-value") == "true"
            return to_number(element.get(f"{_OFFICE}value", "")) or truth
        case "date":
            try:
                moment = datetime.fromisoformat(element.get(f"{_OFFICE}date-value", ""))
            except ValueError:
                return shown
            return (moment - epoch).total_seconds() / 86_400
        case "time" if match := _DURATION.fullmatch(element.get(f"{_OFFICE}time-value", "")):
            hours, minutes, seconds = map(float, match.groups()[1:])
            return (-1 if match[1] else 1) * (hours + minutes / 60 + seconds / 3600) / 24
        case "float" | "percentage" | "currency":
            return to_number(element.get(f"{_OFFICE}value", ""))
    return element.get(f"{_OFFICE}string-value", shown)
