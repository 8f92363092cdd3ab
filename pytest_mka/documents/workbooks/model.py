"""A workbook in memory. Only cells that exist take up room."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from ..office_text.markup import MISSING, Node
from ..office_text.package import Package, Source
from .grid import Area, Position
from .styles import Styles


class Error(str):
    """A value such as #DIV/0!, as opposed to text that reads the same."""

    __slots__ = ()


Value = str | float | bool | None


@dataclass(slots=True)
class Cell:
    stored: Value
    style: int
    formula: str | None = None
    """Without its equals sign."""
    array: Area | None = None
    """The cells that one array formula or data table fills, this one among them."""
    recalculated: Value = None
    shown: str | None = None
    doubt: str = ""
    """Why recalculation cannot be trusted here."""
    known: bool = True

    @property
    def is_computed(self) -> bool:
        return self.formula is not None or self.array is not None

    @property
    def value(self) -> Value:
        """The value to trust."""
        if not self.known:
            return None
        return self.recalculated if self.is_computed and not self.doubt else self.stored


@dataclass(slots=True)
class Band:
    """A row or a column."""

    points: float | None
    hidden: bool


@dataclass
class Sheet:
    name: str
    state: str
    source: Source
    root: Node = MISSING
    """The sheet's XML without its cells."""
    cells: dict[Position, Cell] = field(default_factory=dict)
    blanks: dict[Position, int] = field(default_factory=dict)
    """The styles of cells that have nothing else."""
    rows: dict[int, Band] = field(default_factory=dict)
    columns: dict[int, Band] = field(default_factory=dict)
    rich: dict[Position, Node] = field(default_factory=dict)
    """Text that changes style within its cell."""

    @property
    def is_chart(self) -> bool:
        return self.root.name == "chartsheet"


@dataclass
class Book:
    package: Package
    source: Source
    styles: Styles
    sheets: list[Sheet]

    @property
    def root(self) -> Node:
        return self.source.root

    @property
    def epoch(self) -> datetime:
        in_1904 = self.root.find("workbookPr").flag("date1904")
        return datetime(1904, 1, 1) if in_1904 else datetime(1899, 12, 30)

    def sheet(self, name: str) -> Sheet | None:
        return next((sheet for sheet in self.sheets if sheet.name.lower() == name.lower()), None)

    def plain(self, value: Value, style: int) -> str | float | bool | None:
        """A value as JSON has it, with dates and times in ISO form."""
        if not isinstance(value, float):
            return value
        clock = self.styles[style].clock
        if clock and 0 <= value < 2_950_000:
            # Excel counts a 29 February 1900 that never was.
            early = self.epoch.year == 1899 and 1 <= value < 60
            moment = self.epoch + timedelta(days=early, milliseconds=round(value * 86_400_000))
            if clock == "time" and value < 1:
                return moment.time().isoformat()
            return moment.isoformat().removesuffix("T00:00:00")
        return int(value) if value.is_integer() and abs(value) < 1e15 else value
