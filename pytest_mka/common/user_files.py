"""Read files as people and their programs save them."""

import csv
import datetime
import io
import re
import threading
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from pytest_mka.common import limits
from pytest_mka.common.errors import FileError, GuessedEncodingWarning
from pytest_mka.common.text import size

WORKBOOKS = (".xlsx", ".xlsm")
_COLUMNS = 256
# documents/decoding.py makes the same call to chardet, and a test compares the two.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp932", "gb18030", "cp949", "big5", "mac-roman"),
)
_DETECTING = threading.Lock()
_MERGED_RANGE = re.compile(rb"mergeCell ref=.([A-Z]{1,3})(\d+):[A-Z]+(\d+)")


@dataclass(frozen=True)
class Row:
    place: str
    cells: Sequence[str]


@dataclass(frozen=True)
class Table:
    header: Row
    rows: Sequence[Row]
    """Those below the header that are not empty."""
    above: Sequence[Row]


def decode(path: Path, max_bytes: int = limits.TASK_FILE_BYTES) -> str:
    """The text of a file, with a warning if its encoding had to be guessed."""
    data = _read_bytes(path, max_bytes)
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        problem = "this is not text in one known encoding. Save it as UTF-8."
        raise FileError(path, problem, f"line {line}") from None
    if not encoding.startswith("utf") and not data.isascii():
        problem = f"it is not UTF-8, so it was read as {encoding}, which is a guess."
        warn_of(path, f"{problem} Save it as UTF-8.", GuessedEncodingWarning)
    return text


def read_text(path: Path, max_bytes: int = limits.TASK_FILE_BYTES) -> str:
    """Decoded, and with Unix line ends."""
    return re.sub("\r+\n|\r", "\n", decode(path, max_bytes)).rstrip("\x1a")


def read_table(
    path: Path,
    is_header: Callable[[Sequence[str]], bool],
    header_words: str,
    max_rows: int = limits.RUBRIC_ROWS,
) -> Table:
    """The one table in a CSV file or workbook that has such a header, whatever is above it."""
    if path.suffix.lower() in WORKBOOKS:
        tables = [t for rows in _sheets(path, max_rows) if (t := _below(rows, is_header))]
    elif path.suffix.lower() in (".xls", ".xlsb", ".ods", ".numbers"):
        raise FileError(path, "this kind of workbook is not read. Save it as .xlsx or .csv.")
    else:
        tables = _delimited(path, is_header)
    if not tables:
        hint = "Add such a row, or rename your headings."
        raise FileError(path, f"no header row was found that names {header_words}. {hint}")
    if len(tables) > 1:
        places = " and ".join(table.header.place for table in tables)
        raise FileError(path, f"there are tables at {places}. Keep one.")
    if len(tables[0].rows) > max_rows:
        raise _too_long(path, max_rows)
    return tables[0]


def _too_long(path: Path, max_rows: int) -> FileError:
    return FileError(path, f"it has more than {max_rows:,} rows. Delete the unused ones.")


def _read_bytes(path: Path, max_bytes: int = limits.TASK_FILE_BYTES) -> bytes:
    try:
        if path.stat().st_size > max_bytes:
            raise FileError(path, f"it is over {size(max_bytes)}. Make it smaller.")
        return path.read_bytes()
    except OSError as error:
        raise FileError(path, f"{error.strerror}. Check the path and its permissions.") from None


def _encoding(data: bytes) -> str:
    import chardet

    # Threads that begin together would each load its models, at 20 MB a time.
    with _DETECTING:
        found = chardet.detect(
            data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False
        )
    # It names none for text that has control characters, such as a closing Ctrl-Z.
    return found["encoding"] or "utf-8"


def warn_of(path: Path, problem: str, category: type[Warning]) -> None:
    try:
        warnings.warn(f"{path}: {problem}", category, stacklevel=1)
    except category:
        # Under `-W error` it is reported like any other bad file, without a traceback.
        raise FileError(path, problem) from None


def _below(rows: Iterator[Row], is_header: Callable[[Sequence[str]], bool]) -> Table | None:
    above: list[Row] = []
    for header in rows:
        if is_header(header.cells):
            below = [row for row in rows if any(row.cells) and row.cells != header.cells]
            return Table(header, below, above)
        above.append(header)
    return None


def _delimited(path: Path, is_header: Callable[[Sequence[str]], bool]) -> list[Table]:
    text = read_text(path)
    for delimiter in ",;\t|":
        # Under a wrong delimiter the quotes make no sense, so look leniently first.
        if _below(_csv_rows(path, text, delimiter, strict=False), is_header):
            table = _below(_csv_rows(path, text, delimiter, strict=True), is_header)
            return [table] if table else []
    return []


def _csv_rows(path: Path, text: str, delimiter: str, *, strict: bool) -> Iterator[Row]:
    # Blanks after a closing quote are harmless, but a strict reader refuses them.
    text = re.sub(f'" +(?=[{delimiter}\n]|$)', '"', text) if re.search('" +\n', text) else text
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, strict=strict, skipinitialspace=True
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield Row(f"row {number}", [cell.strip() for cell in cells])
    except csv.Error as error:
        raise FileError(
            path, f"{error}. Close the quote, and double quotes in a cell.", f"row {number + 1}"
        ) from None


def _sheets(path: Path, max_rows: int) -> Iterator[Iterator[Row]]:
    import openpyxl

    data = io.BytesIO(_read_bytes(path))
    try:
        with zipfile.ZipFile(data) as archive:
            if sum(part.file_size for part in archive.infolist()) > 20 * limits.TASK_FILE_BYTES:
                raise ValueError("it unpacks to an unreasonable size")
        values = openpyxl.load_workbook(data, read_only=True, data_only=True)
        formulas = openpyxl.load_workbook(data, read_only=True)
        sheets = [
            (sheet, _cells(sheet, max_rows), _cells(formulas[sheet.title], max_rows))
            for sheet in values.worksheets
        ]
    except Exception as error:
        raise FileError(path, f"not a readable workbook ({error}). Save it as .xlsx.") from None
    for sheet, value_rows, formula_rows in sheets:
        if len(value_rows) > max_rows and any(cell.value for cell in value_rows[-1]):
            raise _too_long(path, max_rows)
        rows = [list(map(_shown, *cells)) for cells in zip(value_rows, formula_rows, strict=True)]
        _fill_merged(sheet, rows)
        yield (Row(f"sheet {sheet.title!r} row {at}", cells) for at, cells in enumerate(rows, 1))


def _fill_merged(sheet: Any, rows: list[list[str]]) -> None:
    """A cell that is merged downwards speaks for each row beside it."""
    from openpyxl.utils import column_index_from_string

    # A read-only sheet does not list its merged ranges.
    with sheet._get_source() as source:
        ranges = _MERGED_RANGE.findall(source.read())
    for letters, top, bottom in ranges:
        column = column_index_from_string(letters.decode()) - 1
        first, *others = rows[int(top) - 1 : int(bottom)] or [[]]
        for row in filter(any, others if column < len(first) else ()):
            row += [""] * (column + 1 - len(row))
            row[column] = first[column]


def _cells(sheet: Any, max_rows: int) -> list[Sequence[Any]]:
    # Some programs state a sheet's size wrongly.
    sheet.reset_dimensions()
    return [row[:_COLUMNS] for row in islice(sheet.iter_rows(), max_rows + 1)]


def _shown(cell: Any, formula: Any) -> str:
    """What the person saw in the cell, or its formula if no program has calculated it."""
    value = cell.value
    if value is None:
        return "" if cell.data_type == "str" else str(formula.value or "")
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).strip()
    if "%" in cell.number_format:
        return f"{value * 100:.12g}%"
    if re.fullmatch(r"0+(\.0+)?", cell.number_format):
        whole, _, decimals = cell.number_format.partition(".")
        if round(value, len(decimals)) == value:
            return (
                f"{value:0{len(cell.number_format) if decimals else len(whole)}.{len(decimals)}f}"
            )
    return f"{value:.15g}"
