"""Read the paragraphs and tables of a Word body, header, note, comment or text box."""

import email
import email.policy
from collections.abc import Iterator
from dataclasses import dataclass, replace

from lxml import etree

from ..decoding import decode
from .fonts import Font
from .markup import Node, first
from .passages import Paragraph, Passage, plain_words
from .word_context import Document, Setting, revision
from .word_drawings import Drawings
from .word_runs import Inline, RunReader, within
from .word_styles import Layers, heading_level, style_name
from .word_tables import Table
from .wording import indented, quote, when

_WRAPPERS = ("sdt", "sdtContent", "customXml", "ins", "del", "moveTo", "moveFrom")


@dataclass(frozen=True)
class Block:
    node: Node
    passage: Passage
    heading_level: int = 0


class Story:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._styles = document.styles
        self._runs = RunReader(document)
        self._drawings = Drawings(document, lambda box, setting: Story(document).read(box, setting))

    def read(self, parent: Node, setting: Setting) -> Passage:
        return Passage.of(block.passage for node in parent for block in self.blocks(node, setting))

    def blocks(self, node: Node, setting: Setting) -> Iterator[Block]:
        match node.name:
            case "p":
                yield self._paragraph(node, setting)
            case "tbl":
                yield Block(node, Table(node, self._document, self.read).passage(setting))
            case "altChunk":
                yield Block(node, _imported(node, setting))
            case "commentRangeStart" | "commentRangeEnd":
                self._runs.note_comment_range(node)
            case "oMath" | "oMathPara" | "r":
                yield self._paragraph(_as_paragraph(node), setting)
            case name if name in _WRAPPERS:
                for child in node:
                    yield from self.blocks(child, within(node, setting))

    def _paragraph(self, node: Node, setting: Setting) -> Block:
        own = node.find("pPr")
        lineage = self._styles.lineage(own.find("pStyle").get(), "paragraph")
        mark_change = first(own.find(f"rPr/{name}") for name in ("del", "moveFrom", "ins"))
        joined = setting.deleted or mark_change.name in ("del", "moveFrom")
        bullet, layers = self._layers(own, lineage, setting, counts=not joined)
        setting = setting.on(self._styles.shading(layers["shd"]))

        def font_of(run: Node, text: str) -> Font:
            return self._styles.font(
                run, text, lineage, setting.table_styles, setting.automatic_ink
            )

        inline = Inline(font_of)
        self._runs.read(node, setting, inline)
        self._runs.end_paragraph(inline)
        for change, what in ((mark_change, "paragraph break"), (own.find("pPrChange"), "layout")):
            if change:
                inline.remark(f"{what}: {revision(change)}")
        level, name = heading_level(lineage, layers), style_name(lineage)
        passage = Paragraph(
            inline.spans,
            font_of(own.find("rPr"), ""),
            self._styles.layout(layers),
            when(name, f"style {quote(name)}") + when(level, f" (heading level {level})"),
            bullet,
            ending=when(not joined, "\n"),
        ).passage(self._document.formats)
        passage.tally.update(inline.tally)
        passage.words_in["headings"] += passage.word_count if level else 0
        graphics = Passage.of(self._drawings.read(*graphic) for graphic in inline.graphics)
        passage.add(replace(graphics, lines=indented(graphics.lines)))
        return Block(node, passage, level)

    def _layers(
        self, own: Node, lineage: list[Node], setting: Setting, counts: bool
    ) -> tuple[str, Layers]:
        """The paragraph's list label, and its properties with those of its list level."""
        styled = [style.find("pPr") for style in (*lineage, *setting.table_styles)]
        layers = [own, *styled, self._styles.paragraph_defaults]
        if not counts:
            return "", Layers(layers)
        bullet, level = self._document.lists.next_item(
            Layers(layers), first(lineage).get("styleId")
        )
        # A level's indents rank just below whichever layer asked for the numbering.
        asking = next((index for index, layer in enumerate(layers) if layer.find("numPr")), 0)
        layers.insert(asking + 1, level)
        return bullet, Layers(layers)


def _as_paragraph(stray: Node) -> Node:
    """Some libraries put an equation or a run straight into the body, and Word shows it."""
    paragraph = etree.Element("p")
    paragraph.append(etree.fromstring(etree.tostring(stray.element, with_tail=False)))
    return Node(paragraph)


def _imported(chunk: Node, setting: Setting) -> Passage:
    """A file that Word merges into the document on opening it."""
    name = setting.source.target(chunk.link())
    package = setting.source.package
    texts = _imported_text(package.read(name), name.lower()) if name in package else []
    state = "its formatting is not resolved" if texts else "its content is not read"
    content = Passage.of([Passage([*map(quote, texts)]), plain_words(texts, setting.hidden)])
    return content.under(f"imported file {quote(name)}; {state}")


def _imported_text(data: bytes, name: str) -> list[str]:
    if name.endswith((".mht", ".mhtml")):
        body = email.message_from_bytes(data, policy=email.policy.default).get_body(("html",))
        payload = body.get_payload(decode=True) if body else None
        data = payload if isinstance(payload, bytes) else b""
    elif not name.endswith(("htm", "html", ".txt")):
        return []
    text, _ = decode(data)
    if not name.endswith(".txt"):
        page = etree.fromstring(f"<div>{text}</div>", etree.HTMLParser())
        etree.strip_elements(page, "script", "style", "title", with_tail=False)
        for block in page.iter("p", "div", "li", "td", "th", "br", *(f"h{n}" for n in "123456")):
            block.tail = f"\n{block.tail or ''}"
        text = etree.tostring(page, method="text", encoding="unicode")
    return [line.strip() for line in text.splitlines() if line.strip()]
