"""Decide, cell by cell, whether the stored or the recalculated value is the true one.

Recalculation wins, except where LibreOffice lacks something. There the stored value wins if it is
believable, and otherwise the value is unknown, as is all that depends on it.
"""

import math
import re

from . import functions
from .formulas import Key, References, calls, computed_cells, spread, without_text
from .grid import address
from .model import Book, Cell, Error, Value

_OTHER_WORKBOOK = re.compile(r"\[(?:\d+|[^\]]+\.xl\w+)\][^!\[\]()+*/,]*!")
_SPILL = re.compile(r"\d#(?![A-Z])|(?<![\[\w])@")
_VOLATILE = "it changes at each calculation"
_NO_CONVERGENCE = "Err:523"


def same(first: Value, second: Value) -> bool:
    if isinstance(first, float | bool) and isinstance(second, float | bool):
        return math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-9)
    return first == second or (first in (None, "") and second in (None, ""))


class Trust:
    def __init__(self, book: Book, *, converted: bool) -> None:
        """`converted` says that the xlsx is LibreOffice's copy of a file in another format."""
        self._book = book
        self._converted = converted
        self._formulas = dict(computed_cells(book.sheets))
        stored = [self._cell(key).stored for key in self._formulas]
        self.was_calculated = converted or not (
            book.root.find("calcPr").flag("fullCalcOnLoad")
            or None in stored
            or not any(value not in (0, "") for value in stored)
        )
        """A spreadsheet program saved it, rather than a library that stores placeholders."""
        program = book.package.node("docProps/app.xml").find("Application").text
        release = re.match(r"LibreOffice\w*/(\d+)", program)
        self._saved_by_old_office = not converted and release is not None and int(release[1]) < 24

    def doubt_what_is_lacking(self) -> None:
        """Before recalculation. LibreOffice is given the doubted cells as constants."""
        references = References(self._book)
        unknown = []
        for key, formula in self._formulas.items():
            cell = self._cell(key)
            texts = list(references.expanded(formula, key[0]))
            used = {call for text in texts for call in calls(text)}
            if lacked := functions.lacking(texts):
                cell.doubt = f"LibreOffice lacks {', '.join(sorted(lacked))}"
                cell.known = self._believable(cell) and not self._saved_by_old_office
            elif feature := self._lacking_feature(texts, used):
                cell.doubt, cell.known = (
                    f"LibreOffice cannot work out {feature}",
                    self._believable(cell),
                )
            elif used & functions.VOLATILE and self._believable(cell):
                cell.doubt = _VOLATILE
            if not cell.known:
                unknown.append(key)
        spread(self._book, unknown, self._lose)

    def doubt_surprises(self) -> None:
        """After recalculation: a sound workbook that LibreOffice cannot follow keeps its values."""
        iterates = self._book.root.find("calcPr").flag("iterate")
        roots = []
        for key in self._formulas:
            cell = self._cell(key)
            if cell.doubt:
                # We could not make constants of these in a file that is not an xlsx.
                roots += [key] if self._converted else []
            elif self._is_surprise(cell, iterates=iterates):
                cell.doubt = "LibreOffice does not calculate it as Excel does"
                cell.known = self._believable(cell)
                roots.append(key)
        spread(self._book, roots, self._keep_stored)

    def _is_surprise(self, cell: Cell, *, iterates: bool) -> bool:
        if same(cell.stored, cell.recalculated):
            return False
        failed = isinstance(cell.recalculated, Error) and cell.recalculated
        if self.was_calculated and self._believable(cell):
            return iterates or bool(failed and failed not in ("#DIV/0!", "#REF!", "#N/A"))
        return iterates and failed == _NO_CONVERGENCE

    def _lacking_feature(self, texts: list[str], used: set[str]) -> str:
        if used & {"TABLE", "MULTIPLE.OPERATIONS"}:
            return "a what-if data table"
        for text in map(without_text, texts):
            if _OTHER_WORKBOOK.search(text):
                return "a link to another workbook"
            if _SPILL.search(re.sub(r"'[^']*'|\[[^\]]*\]", "", text)):
                return "a reference to a spilled range"
        if used and self._book.source.related("vbaProject").name:
            from openpyxl.utils import FORMULAE

            if any(functions.with_prefixes(f"{name}(")[0] != "_" for name in used - FORMULAE):
                return "a function written in VBA"
        return ""

    def _believable(self, cell: Cell) -> bool:
        if cell.stored is None or cell.stored == "#NAME?":
            return False
        return self.was_calculated or cell.stored not in (0, "") or cell.stored is False

    def _lose(self, key: Key, cause: Key) -> bool:
        cell = self._depend(key, cause)
        # The program that could not work out the cause also made this cell's stored value.
        cell.known = (
            self._believable(cell) and not self.was_calculated and not self._saved_by_old_office
        )
        return not cell.known

    def _keep_stored(self, key: Key, cause: Key) -> bool:
        if not self._cell(key).doubt:
            cell = self._depend(key, cause)
            cell.known = self._believable(cell)
        return True

    def _depend(self, key: Key, cause: Key) -> Cell:
        cell = self._cell(key)
        sheet = f"{self._book.sheets[cause[0]].name}!" if cause[0] != key[0] else ""
        cell.doubt = cell.doubt or f"it depends on {sheet}{address(cause[1])}"
        return cell

    def _cell(self, key: Key) -> Cell:
        return self._book.sheets[key[0]].cells[key[1]]
