"""Describe a Word document."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..description import Description, Part
from ..errors import Unreadable
from . import summary
from .markup import MISSING, Node
from .package import Package, Source
from .passages import NOTATION, Passage
from .theme import WHITE
from .word_context import Document, Setting
from .word_pages import Page
from .word_story import Block, Story
from .wording import label, listed, quote, when

# In characters of description: a part ends at a heading once it is this long, or else anywhere.
_SHORTEST_PART = 4_000
_LONGEST_PART = 16_000
_PAGES = {"default": "pages", "first": "first page", "even": "even pages"}
_TALLEST_LETTERHEAD_POINTS = 200


def describe(path: Path) -> Description:
    with Package(path) as package:
        main = Source(package, package.main_part())
        if main.root.name != "document":
            raise Unreadable(f"{path.name} is not a Word document, despite its extension.")
        document = Document(main)
        body = _Body(document)
        others = {
            "headers and footers": Passage.of(_margins(document, body.sections)),
            "notes": Passage.of(_notes(document)),
            "comments": Passage.of(_comments(document)),
        }
        parts = body.parts()
        parts += [passage.part(kind, "") for kind, passage in others.items() if passage.lines]
        outline = [
            *body.set_ups(),
            _word_counts(body.whole, others),
            summary.contents(Passage.of([body.whole, *others.values()])),
            *summary.hidden_text(parts),
            *summary.file_properties(package),
            *body.headings,
            f"{NOTATION} ¶ numbers the body's paragraphs. Text is as it reads with every tracked"
            " change accepted. Parts are not pages: render the file to see where pages break.",
        ]
        return Description("Word document", outline, parts)


class _Body:
    """The main text, cut into parts."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.sections: list[Node] = []
        self.headings: list[str] = []
        self._passages = [Passage()]
        self._length = self._paragraphs = 0
        story = Story(document)
        for section, nodes in _sections(document.main.root.find("body")):
            self.sections.append(section)
            if len(self.sections) > 1:
                self._passages[-1].lines.append(
                    f"section break: section {len(self.sections)} begins"
                )
            for page in _hard_pages(nodes):
                setting = _setting(document, section, page)
                for block in (block for node in page for block in story.blocks(node, setting)):
                    self._add(block)
        self.whole = Passage.of(self._passages)

    def parts(self) -> list[Part]:
        return [each.part("body", str(number)) for number, each in enumerate(self._passages, 1)]

    def set_ups(self) -> list[str]:
        numbers: dict[str, list[str]] = defaultdict(list)
        for number, section in enumerate(self.sections, 1):
            numbers[Page(section).words(self._document.styles)].append(str(number))
        colour = self._document.page_colour
        return [
            listed(
                f"Page set-up of section {listed(*which)}: {words}",
                when(colour, f"page colour {colour}"),
            )
            for words, which in numbers.items()
        ]

    def _add(self, block: Block) -> None:
        if self._length > (_SHORTEST_PART if block.heading_level else _LONGEST_PART):
            self._passages.append(Passage())
            self._length = 0
        passage = block.passage
        if block.node.name == "p":
            self._paragraphs += 1
            passage.lines[0] = f"¶{self._paragraphs} {passage.lines[0]}"
        if block.heading_level and passage.pieces[0].strip():
            where = f"body {len(self._passages)} ¶{self._paragraphs}"
            title = quote(passage.pieces[0].strip()[:100])
            self.headings.append(f"Heading {block.heading_level} in {where}: {title}")
        self._passages[-1].add(passage)
        self._length += sum(map(len, passage.lines))


def _sections(body: Node) -> Iterator[tuple[Node, list[Node]]]:
    """Each w:sectPr with the blocks that it governs, which are those before it."""
    nodes: list[Node] = []
    for node in body:
        nodes.append(node)
        if section := node.find("pPr/sectPr") or node.find("sdtContent/p/pPr/sectPr"):
            yield section, nodes
            nodes = []
    yield body.find("sectPr"), nodes


def _hard_pages(nodes: list[Node]) -> Iterator[list[Node]]:
    start = 0
    for end, node in enumerate(nodes, 1):
        if any(each.get("type") == "page" for each in node.all(".//br")):
            yield nodes[start:end]
            start = end
    yield nodes[start:]


def _setting(document: Document, section: Node, nodes: list[Node]) -> Setting:
    """Without laying out pages, the ground is unknown wherever something lies behind the text."""
    headers = [document.main.follow(each.link()).root for each in section.all("headerReference")]
    covered = _backdrops(nodes) or any(
        each.find("extent").points("cy") > _TALLEST_LETTERHEAD_POINTS
        for each in _backdrops(headers)
    )
    return Setting(document.main, None if covered else document.paper, section)


def _backdrops(nodes: list[Node]) -> list[Node]:
    anchors = [each for node in nodes for each in node.all(".//anchor") if each.flag("behindDoc")]
    legacy = [each for node in nodes for each in node.all(".//pict/*") if not each.find("textpath")]
    return anchors + [each for each in legacy if "z-index:-" in each.get("style")]


def _margins(document: Document, sections: list[Node]) -> Iterator[Passage]:
    """Headers and footers. A section that names none keeps those of the section before."""
    inherited: dict[tuple[str, str], str] = {}
    uses: dict[tuple[str, str, str], list[int]] = defaultdict(list)
    for number, section in enumerate(sections, 1):
        for kind in ("header", "footer"):
            for reference in section.all(f"{kind}Reference"):
                inherited[kind, reference.get("type", "default")] = reference.link()
        switches = {
            "first": section.find("titlePg"),
            "even": document.settings.find("evenAndOddHeaders"),
        }
        for (kind, pages), link in inherited.items():
            shown = pages not in switches or switches[pages].is_on()
            uses[kind, pages, link] += [number] if shown else []
    for (kind, pages, link), numbers in uses.items():
        source = document.main.follow(link)
        section = sections[numbers[0] - 1] if numbers else MISSING
        ground = None if _backdrops([source.root]) else document.paper
        setting = Setting(source, ground, section, when(not numbers, f"this {kind} is not in use"))
        passage = Story(document).read(source.root, setting)
        if numbers or passage.text.strip():
            where = f"section {listed(*map(str, numbers))}" if numbers else "no section"
            yield passage.under(f"{kind} on the {_PAGES.get(pages, 'pages')} of {where}")


def _notes(document: Document) -> Iterator[Passage]:
    for kind, numbers in document.notes.items():
        source = document.main.related(f"{kind}s")
        for note in source.root.all(kind):
            if note.get("type", "normal") == "normal":
                number = numbers.get(note.get("id"))
                hidden = when(number is None, f"nothing refers to this {kind}")
                passage = Story(document).read(note, Setting(source, document.paper, hidden=hidden))
                yield passage.after(listed(kind, number or "", by=" ")).counted(kind)


def _comments(document: Document) -> Iterator[Passage]:
    source = document.main.related("comments")
    states = {each.get("paraId"): each for each in document.main.related("commentsExtended").root}
    owners = {
        paragraph.attributes().get("paraId", ""): comment.get("id")
        for comment in source.root
        for paragraph in comment.all(".//p")
    }
    threads = {owners[key]: state for key, state in states.items() if key and key in owners}
    setting = Setting(source, WHITE)
    for comment in source.root.all("comment"):
        key = comment.get("id")
        state, about = threads.get(key, MISSING), "".join(document.commented[key]).strip()
        parent = state.get("paraIdParent")
        heading = listed(
            f"comment {label(key)} by {quote(comment.get('author'))}",
            label(comment.get("date")[:10]) if comment.get("date") else "",
            when(
                parent and parent in owners, f"in reply to comment {label(owners.get(parent, ''))}"
            ),
            when(state.flag("done"), "resolved"),
            when(about, f"about {quote(about)}"),
        )
        yield Story(document).read(comment, setting).under(heading).counted("comment")


def _word_counts(body: Passage, others: dict[str, Passage]) -> str:
    return "Words, split at whitespace and without list numbers: " + listed(
        summary.word_count(body, "in the body"),
        *(f"{each.word_count} in {kind}" for kind, each in others.items() if each.word_count),
        by="; ",
    )
