"""What crosses the sandbox's wall: a request goes in, and drawn files come out."""

from dataclasses import dataclass, field

Box = tuple[float, float, float, float]
"""Left, top, width and height, in fractions of the page."""

Span = tuple[int, int]
"""Start and end, in characters."""


@dataclass(frozen=True)
class Citation:
    page: str | None = None
    cell: str | None = None
    quote: str | None = None


@dataclass(frozen=True)
class RenderRequest:
    name: str
    pages: int
    """How many to draw from the start. Cited pages come on top of these."""
    citations: dict[str, Citation] = field(default_factory=dict)


@dataclass(frozen=True)
class Mark:
    """Where a citation leads. With no boxes and no spans, only the page is known."""

    page: int
    """Its number among all the file's pages, from 1."""
    boxes: list[Box] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    is_elsewhere: bool = False
    """The quote is not on the page that was cited."""

    @property
    def is_exact(self) -> bool:
        return bool(self.boxes or self.spans)


@dataclass(frozen=True)
class Page:
    number: int
    label: str
    width: int
    height: int
    picture: str
    """WebP in base64 as it leaves the sandbox, and a file's name after that."""


@dataclass(frozen=True)
class Drawn:
    name: str
    pages: list[Page] = field(default_factory=list)
    text: str | None = None
    """In place of pages, for a file that is plain text."""
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    is_our_fault: bool = False
