"""CSV and TSV: text to read exactly, and a workbook when cells are asked for."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import cache, limits
from ..description import Description, Part
from ..document import Shot
from ..errors import Unreadable
from ..formats import FORMATS
from ..office_text.wording import count, listed, quote
from ..selection import Crop, Selection
from ..text import Text
from .grid import LAST_COLUMN, LAST_ROW, column_letters
from .workbook import Workbook

if TYPE_CHECKING:
    from ..pictures import Picture

_NUMBER = re.compile(r"\s*[-+]?((0|[1-9][0-9]{0,14})(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?\s*")
_UNSTORABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SAMPLED_ROWS = 50


class Table(Text):
    @cached_property
    def _delimiter(self) -> str:
        def fit(delimiter: str) -> tuple[int, int]:
            widths = Counter(map(len, islice(self._rows(delimiter), _SAMPLED_ROWS)))
            return max(((n, width) for width, n in widths.items() if width > 1), default=(0, 0))

        return "\t" if self.path.suffix.lower() == ".tsv" else max(",;\t|", key=fit)

    def _rows(self, delimiter: str) -> Iterator[list[str]]:
        csv.field_size_limit(limits.TEXT_BYTES)
        return csv.reader(io.StringIO(self.text(), newline=""), delimiter=delimiter)

    def describe(self) -> Description:
        widths = Counter(map(len, self._rows(self._delimiter)))
        shape = listed(
            *(f"{count(n, 'row')} of {count(w, 'field')}" for w, n in widths.most_common(6))
        )
        outline = [
            f"{shape or 'no rows'}, separated by {quote(self._delimiter)}",
            *self.text_outline(),
        ]
        return Description(self.format.label, outline, [self.source("text")])

    @cached_property
    def _workbook(self) -> Workbook:
        title = re.sub(r"[\\/?*\[\]:'\x00-\x1f\ud800-\udfff]", "_", self.path.stem)[:31]
        target = cache.folder_for(self.path, title) / "table.xlsx"
        return Workbook(
            cache.kept_file(target, lambda path: self._write(path, title)), FORMATS["xlsx"]
        )

    def _write(self, path: Path, title: str) -> None:
        import openpyxl

        rows = list(self._rows(self._delimiter))
        too_long = len(rows) > LAST_ROW or any(len(row) > LAST_COLUMN for row in rows)
        if too_long or sum(map(len, rows)) > limits.WORKBOOK_CELLS:
            raise Unreadable("it is over the limit of what a workbook holds: read it as text")
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet(title)
        widths: Counter[int] = Counter()
        for row in rows[:1000]:
            widths |= Counter({column: len(field) for column, field in enumerate(row, 1)})
        for column, width in widths.items():
            sheet.column_dimensions[column_letters(column)].width = min(width * 1.1 + 2, 70)
        for row in rows:
            sheet.append([_typed(field) for field in row])
        book.save(path)

    def select(self, selection: Selection) -> Iterator[Part]:
        if selection.sheet is None and selection.range is None:
            return super().select(selection)
        return self._workbook.select(selection)

    def cells(self) -> dict[str, dict[str, Any]]:
        return self._workbook.cells()

    def picture(self, page: str | None, crop: Crop) -> "Picture":
        return self._workbook.picture(page, crop)

    def shots(self, selection: Selection) -> list[Shot]:
        return self._workbook.shots(selection)

    def quotable(self) -> list[str]:
        return ["\n".join(map(" ".join, self._rows(self._delimiter)))]


def _typed(field: str) -> str | float | None:
    """A code with leading zeros, or too long for a float, stays text."""
    return float(field) if _NUMBER.fullmatch(field) else _UNSTORABLE.sub("\ufffd", field) or None
