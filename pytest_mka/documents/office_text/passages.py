"""Turn resolved paragraphs and tables into lines, adopted text and hidden text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from ..description import Part
from .fonts import Font
from .wording import indented, listed, quote, when

NOTATION = (
    'Notation: text is in JSON quotes with exact whitespace; "" is an empty paragraph. S1 and C1'
    " are text and cell formats, fully resolved and defined at the top of each part; in a table"
    " row a cell without them repeats the cell before. {…} says where a paragraph differs from"
    " its format. HIDDEN marks text that a viewer does not see."
)
_EXCERPT = 60
_LEAD_IN = 20


@dataclass(frozen=True)
class Span:
    """A stretch of a paragraph. With no text, it is a remark about that spot."""

    text: str = ""
    font: Font | None = None
    marks: tuple[str, ...] = ()
    hidden: str = ""
    """Why a viewer does not see it."""
    deleted: bool = False


@dataclass
class Passage:
    """A piece of a description under construction."""

    lines: list[str] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    formats: dict[str, str] = field(default_factory=dict)
    tally: Counter[str] = field(default_factory=Counter)
    words_in: Counter[str] = field(default_factory=Counter)
    """How many of its words are in headings, tables and so on."""

    @staticmethod
    def of(passages: Iterable["Passage"]) -> "Passage":
        whole = Passage()
        for passage in passages:
            whole.add(passage)
        return whole

    @property
    def text(self) -> str:
        return "".join(self.pieces).removesuffix("\n")

    @property
    def word_count(self) -> int:
        return len(self.text.split())

    def add(self, other: "Passage") -> None:
        self.lines += other.lines
        self.pieces += other.pieces
        self.hidden += other.hidden
        self.formats |= other.formats
        self.tally.update(other.tally)
        self.words_in.update(other.words_in)

    def under(self, heading: str) -> "Passage":
        return replace(self, lines=[heading, *indented(self.lines)])

    def after(self, heading: str) -> "Passage":
        """As `under`, but a single line stays beside its heading."""
        if len(self.lines) == 1:
            return replace(self, lines=[f"{heading}: {self.lines[0]}"])
        return self.under(heading)

    def counted(self, noun: str) -> "Passage":
        return replace(self, tally=self.tally + Counter([noun]))

    def part(self, kind: str, name: str) -> Part:
        tags = sorted(self.formats, key=lambda tag: (tag[0] != "S", int(tag[1:])))
        legend = [f"{tag} = {self.formats[tag]}" for tag in tags]
        return Part(kind, name, [*legend, *self.lines], self.text, self.hidden)


class Formats:
    """Gives each distinct format one short tag for the whole file."""

    def __init__(self) -> None:
        self._tags: dict[str, dict[str, str]] = defaultdict(dict)

    def tag(self, prefix: str, words: str) -> str:
        known = self._tags[prefix]
        return known.setdefault(words, f"{prefix}{len(known) + 1}")


@dataclass(frozen=True)
class Paragraph:
    spans: Sequence[Span]
    blank_font: Font
    """The font that counts when there is no text."""
    layout: str
    style_name: str = ""
    bullet: str = ""
    ending: str = "\n"

    def passage(self, formats: Formats) -> Passage:
        spans = _merged(self.spans)
        kept = [span for span in spans if not span.deleted]
        text, font = "".join(span.text for span in kept), self._main_font(kept)
        words = listed(self.style_name, str(font), self.layout, by="; ")
        tag, remarks = formats.tag("S", words), _remarks(spans, font, text)
        line = listed(tag, self.bullet, quote(text), when(remarks, f"{{{remarks}}}"), by=" ")
        hidden = [
            passage
            for unseen, run in groupby((s for s in kept if s.text), lambda s: bool(s.hidden))
            if unseen and (passage := "".join(span.text for span in run).strip())
        ]
        return Passage([line], [text + self.ending], hidden, {tag: words})

    def _main_font(self, spans: Sequence[Span]) -> Font:
        """The font of most of what is seen."""
        lengths: Counter[Font] = Counter()
        for span in [span for span in spans if span.text.strip() and not span.hidden] or spans:
            if span.font and span.text:
                lengths[span.font] += len(span.text)
        return lengths.most_common(1)[0][0] if lengths else self.blank_font


@dataclass(frozen=True)
class Cell:
    column: int
    columns: int
    rows: int
    look: str
    content: Passage


def table_row(heading: str, row: int, cells: Sequence[Cell], formats: Formats) -> Passage:
    """One line for a row of simple cells, and otherwise a block for each. Indexes start at 0."""
    whole = Passage.of(cell.content for cell in cells)
    whole.pieces = ["\t".join(cell.content.text for cell in cells) + "\n"]
    simple = all(len(cell.content.lines) == 1 for cell in cells)
    entries: list[str] = []
    previous = ("", "")
    for cell in cells:
        tag = formats.tag("C", cell.look)
        whole.formats[tag] = cell.look
        if simple:
            style, _, rest = cell.content.lines[0].partition(" ")
            tags = when((tag, style) != previous, f"{tag} {style}")
            entries.append(listed(_address(cell, row), tags, rest, by=" "))
            previous = (tag, style)
        else:
            entries += cell.content.after(f"{_address(cell, row)} {tag}").lines
    whole.lines = [" | ".join(entries)] if simple else entries
    return whole.after(heading)


def plain_words(texts: Iterable[str], hidden: str) -> Passage:
    """The words of a chart or diagram, whose lines are written elsewhere."""
    texts = [text for text in texts if text.strip()]
    lines = [f"HIDDEN ({hidden})"] if hidden and texts else []
    return Passage(lines, [f"{text}\n" for text in texts], texts if hidden else [])


def _address(cell: Cell, row: int) -> str:
    columns = f"c{cell.column + 1}" + when(cell.columns > 1, f"-c{cell.column + cell.columns}")
    rows = when(cell.rows > 1, f" r{row + 1}-r{row + cell.rows}")
    return columns + when(cell.columns > 1 or cell.rows > 1, f"{rows} merged")


def _merged(spans: Sequence[Span]) -> list[Span]:
    """Editors split a stretch of like text into many runs."""
    groups = groupby(spans, lambda s: (bool(s.text), s.font, s.marks, s.hidden, s.deleted))
    return [Span("".join(span.text for span in group), *key[1:]) for key, group in groups]


def _remarks(spans: Sequence[Span], font: Font, text: str) -> str:
    places: dict[str, list[str]] = defaultdict(list)
    offset = 0
    for span in spans:
        remark = listed(
            when(span.hidden and span.text.strip(), f"HIDDEN ({span.hidden})"),
            *dict.fromkeys(span.marks),
            span.font.difference(font) if span.font and _shows_its_font(span, font) else "",
        )
        if remark:
            places[remark].append(_place(span, text, offset))
        offset += 0 if span.deleted else len(span.text)
    return "; ".join(listed(remark, listed(*found), by=": ") for remark, found in places.items())


def _shows_its_font(span: Span, usual: Font) -> bool:
    """The font of a space matters only where it draws something."""
    drawn = any(
        font and (font.highlight or "underlined" in font.traits) for font in (span.font, usual)
    )
    return not span.deleted and (drawn or not span.text.isspace())


def _place(span: Span, text: str, offset: int) -> str:
    before = text[max(0, offset - _LEAD_IN) : offset]
    if offset > _LEAD_IN:
        before = before.partition(" ")[2] or before
    position = f"after {quote(before)}" if before else when(text, "at the start")
    if not span.text:
        return position
    if span.deleted:
        return listed(quote(span.text), position, by=" ")
    if span.text == text:
        return "all"
    if len(span.text) > _EXCERPT and not span.hidden:
        return f"{quote(span.text[: _EXCERPT // 2])}…{quote(span.text[-_EXCERPT // 2 :])}"
    return listed(quote(span.text), when(text.count(span.text) > 1, position), by=" ")
