"""What a formula calls and which cells it reads."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from .grid import EVERYWHERE, Area, Position
from .model import Book, Sheet

Key = tuple[int, Position]
"""A sheet's index and a position on it."""

_QUOTED = r"""'(?:[^']|'')*'"""
_TEXT = r'"(?:[^"]|"")*"'
_CALL = re.compile(rf"{_TEXT}|{_QUOTED}|\[[^\[\]]*\]|(?<![\w.])([A-Za-z_][\w.]*)\(")
_END = r"\$?[A-Za-z]{1,3}\$?\d+"
_REFERENCE = re.compile(
    rf"{_TEXT}|(?<![\w.$])(?:(?P<sheet>{_QUOTED}|[\w.]+(?::[\w.]+)?)!)?"
    rf"(?:(?P<area>{_END}(?::{_END})?|\$?[A-Za-z]{{1,3}}:\$?[A-Za-z]{{1,3}}|\$?\d+:\$?\d+)"
    r"|(?P<name>[^\W\d][\w.]*))(?![\w.(!])(?P<columns>\[(?:[^\[\]]|\[[^\]]*\])*\])?"
)
_PREFIX = re.compile(r"(?i)_xl(?:fn|ws|pm|udf)\.")
_LOOKS_ANYWHERE = {"INDIRECT", "OFFSET"}


def readable(formula: str) -> str:
    """As Excel shows it, without the prefixes that the file gives newer functions."""
    return "=" + _PREFIX.sub("", formula)


def calls(formula: str) -> set[str]:
    return {_PREFIX.sub("", name).upper() for name in _CALL.findall(formula) if name}


def rename_calls(formula: str, rename: Callable[[str], str]) -> str:
    return _CALL.sub(lambda match: f"{rename(match[1])}(" if match[1] else match[0], formula)


def without_text(formula: str) -> str:
    return re.sub(_TEXT, '""', formula)


def is_unbalanced(formula: str) -> bool:
    bare = re.sub(rf"{_TEXT}|\[[^\[\]]*\]|{_QUOTED}", "", formula)
    return bare.count("(") != bare.count(")")


class References:
    """Resolves the ranges, names and tables in a workbook's formulas."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._indexes = {sheet.name.lower(): index for index, sheet in enumerate(book.sheets)}
        self._names = {
            (entry.integer("localSheetId", -1), entry.get("name").lower()): entry.text
            for entry in book.root.all("definedNames/definedName")
        }
        self._tables = {
            table.get("displayName").lower(): (
                index,
                area,
                [c.get("name").lower() for c in table.all("tableColumns/*")],
            )
            for index, sheet in enumerate(book.sheets)
            for table in map(book.package.node, book.package.related(sheet.source.name, "table"))
            if (area := Area.parse(table.get("ref")))
        }

    def expanded(self, formula: str, home: int) -> Iterator[str]:
        """A formula, then the definitions of the names that it uses."""
        pending, seen = [formula], {formula}
        while pending:
            yield (text := pending.pop())
            if self._names:
                used = {
                    match["name"].lower() for match in _REFERENCE.finditer(text) if match["name"]
                }
                for name in used | {call.lower() for call in calls(text)}:
                    meaning = self._names.get((home, name)) or self._names.get((-1, name))
                    if meaning and meaning not in seen:
                        seen.add(meaning)
                        pending.append(meaning)

    def areas(self, formula: str, home: int) -> Iterator[tuple[int, Area]]:
        for text in self.expanded(formula, home):
            for match in _REFERENCE.finditer(text):
                if match["area"] and (area := Area.parse(match["area"])):
                    yield from ((index, area) for index in self._sheets(match["sheet"], home))
                elif table := self._tables.get((match["name"] or "").lower()):
                    yield table[0], _table_columns(table[1], table[2], match["columns"] or "")

    def reach(self, formula: str, home: int) -> Iterator[tuple[int, Area]]:
        """Every area that a formula might read."""
        areas = list(self.areas(formula, home))
        yield from areas
        used = {call for text in self.expanded(formula, home) for call in calls(text)}
        if used & _LOOKS_ANYWHERE:
            sheets = self._indexes.values() if "INDIRECT" in used else {i for i, _ in areas}
            yield from ((index, EVERYWHERE) for index in sheets)

    def _sheets(self, prefix: str | None, home: int) -> range:
        if not prefix:
            return range(home, home + 1)
        names = prefix.removeprefix("'").removesuffix("'").replace("''", "'").lower().split(":")
        ends = [self._indexes[name] for name in names if name in self._indexes]
        return range(min(ends), max(ends) + 1) if ends else range(0)


def _table_columns(area: Area, headings: list[str], chosen: str) -> Area:
    names = re.findall(r"\[@?([^\[\]]*)\]", chosen.lower())
    columns = [area.left + headings.index(name) for name in names if name in headings]
    return area._replace(left=min(columns), right=max(columns)) if columns else area


def computed_cells(sheets: list[Sheet]) -> Iterator[tuple[Key, str]]:
    """Each cell that holds a result, with the formula that gives it."""
    for index, sheet in enumerate(sheets):
        for position, cell in sheet.cells.items():
            first = sheet.cells.get((cell.array.top, cell.array.left)) if cell.array else None
            if formula := cell.formula or (first and first.formula):
                yield (index, position), formula


def spread(book: Book, roots: Iterable[Key], passes_on: Callable[[Key, Key], bool]) -> None:
    """Visit each cell that reads a root, then those that read it if `passes_on(cell, cause)`."""
    pending = list(roots)
    if not pending:
        return
    references = References(book)
    single: dict[Key, list[Key]] = defaultdict(list)
    wide: dict[int, dict[Area, list[Key]]] = defaultdict(lambda: defaultdict(list))
    for key, formula in computed_cells(book.sheets):
        for index, area in references.reach(formula, key[0]):
            is_single = area[:2] == area[2:]
            (single[index, (area.top, area.left)] if is_single else wide[index][area]).append(key)
    seen = set(pending)
    while pending:
        cause = index, position = pending.pop()
        readers = single.pop(cause, [])
        for area in [area for area in wide[index] if area.holds(position)]:
            readers += wide[index].pop(area)
        for reader in readers:
            if reader not in seen:
                seen.add(reader)
                if passes_on(reader, cause):
                    pending.append(reader)
