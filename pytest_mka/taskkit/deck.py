"""Make a 16:9 PowerPoint template and decks on it, the same bytes each time.

Lengths are in millimetres, and a box is (left, top, width, height).
"""

import copy
import io
import re
import zipfile
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import pptx
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE, PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.util import Mm

Box = tuple[float, float, float, float]

COVER, TEXT, FIGURE, TITLE_ONLY = "Title Slide", "Title and Text", "Text and Figure", "Title Only"
# The place of each placeholder on the master; then the layouts kept, and how they differ from it.
MASTER = [
    (16, 10, 306, 22),
    (16, 38, 306, 132),
    (230, 176, 50, 9),
    (16, 176, 200, 9),
    (292, 176, 30, 9),
]
LAYOUTS: dict[int, tuple[str, list[Box]]] = {
    0: (COVER, [(30, 52, 280, 40), (30, 98, 280, 36)]),
    1: (TEXT, []),
    3: (FIGURE, [MASTER[0], (16, 38, 140, 132)]),
    5: (TITLE_ONLY, []),
}
FIGURE_BOX = (162, 38, 160, 132)
SAVED = datetime(2026, 1, 1)


class Deck:
    """Text may mark words as <b>bold</b> or as <sub>subscripts</sub>."""

    def __init__(self, template: bytes) -> None:
        self._deck: Any = pptx.Presentation(io.BytesIO(template))
        self.slide: Any = None
        """The slide added last, which the other methods fill."""

    def add(self, layout: str, title: str, lines: Sequence[str] = (), notes: str = "") -> None:
        source = self._deck.slide_layouts.get_by_name(layout)
        self.slide = self._deck.slides.add_slide(source)
        self.slide.shapes.title.text = title
        for index, line in enumerate(lines):
            frame = self.slide.placeholders[1].text_frame
            _write(frame.add_paragraph() if index else frame.paragraphs[0], line)
        for shape in source.placeholders:
            if shape.placeholder_format.type in (
                PP_PLACEHOLDER.FOOTER,
                PP_PLACEHOLDER.SLIDE_NUMBER,
            ):
                self.slide.shapes._spTree.append(copy.deepcopy(shape.element))
        if notes:
            self.slide.notes_slide.notes_text_frame.text = notes

    def picture(self, image: bytes, description: str, box: Box = FIGURE_BOX) -> None:
        """As large as fits the box, at its top."""
        left, top, width, height = millimetres(box)
        shape = self.slide.shapes.add_picture(io.BytesIO(image), left, top)
        scale = min(width / shape.width, height / shape.height)
        shape.width, shape.height = round(shape.width * scale), round(shape.height * scale)
        shape.left += (width - shape.width) // 2
        shape.element.xpath(".//p:cNvPr")[0].set("descr", description)

    def table(self, rows: Sequence[Sequence[str]], box: Box) -> None:
        table = self.slide.shapes.add_table(len(rows), len(rows[0]), *millimetres(box)).table
        for row, texts in zip(table.rows, rows, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                _write(cell.text_frame.paragraphs[0], text)

    def to_bytes(self) -> bytes:
        return _saved(self._deck)


def make_template(owner: str, footer: str, colour: str) -> bytes:
    """A template with no slides, in Arial, whose first accent is `colour`."""
    deck: Any = pptx.Presentation()
    deck.slide_width, deck.slide_height = 12_192_000, 6_858_000
    del deck.element.sldSz.attrib["type"]
    properties = deck.core_properties
    properties.author = properties.last_modified_by = owner
    properties.title, properties.comments = footer, ""
    properties.created = properties.modified = SAVED
    _drop(deck.part, RELATIONSHIP_TYPE.PRINTER_SETTINGS)
    _drop(deck.part.package, RELATIONSHIP_TYPE.THUMBNAIL)
    _style_master(deck.slide_master, colour.lstrip("#"))
    _add_band(deck)
    for index, layout in enumerate(list(deck.slide_layouts)):
        if index in LAYOUTS:
            _style_layout(layout, *LAYOUTS[index], footer)
        else:
            deck.slide_layouts.remove(layout)
    return _saved(deck)


def millimetres(box: Box) -> list[int]:
    return [Mm(length) for length in box]


def _write(paragraph: Any, text: str) -> None:
    for tag, marked, words in re.findall(r"<(b|sub)>(.*?)</\1>|([^<]+)", text):
        run = paragraph.add_run()
        run.text = marked or words
        if tag == "b":
            run.font.bold = True
        if tag == "sub":
            run.font._rPr.set("baseline", "-25000")


def _drop(owner: Any, kind: str) -> None:
    for key in [key for key, link in owner._rels.items() if link.reltype == kind]:
        owner._rels.pop(key)


def _style_master(master: Any, colour: str) -> None:
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    markup = theme.blob.decode().replace('latin typeface="Calibri"', 'latin typeface="Arial"')
    theme._blob = markup.replace("4F81BD", colour.upper()).encode()
    for shape, box in zip(master.placeholders, MASTER, strict=True):
        shape.left, shape.top, shape.width, shape.height = millimetres(box)
    find = master.element.xpath
    find("//p:titleStyle/a:lvl1pPr")[0].set("algn", "l")
    find("//p:titleStyle//a:defRPr")[0].attrib.update({"sz": "2800", "b": "1"})
    find("//p:titleStyle//a:schemeClr")[0].set("val", "accent1")
    find("//p:bodyStyle/a:lvl1pPr//a:spcPct")[0].set("val", "60000")
    for level, style in enumerate(find("//p:bodyStyle//a:defRPr")):
        style.set("sz", "1800" if level else "2000")
    find("//p:sp[.//p:ph/@type='ftr']//a:lvl1pPr")[0].set("algn", "l")


def _add_band(deck: Any) -> None:
    # python-pptx draws shapes on slides only, so the band is drawn on one and moved.
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    band = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, 0, 0, Mm(6), deck.slide_height)
    band.fill.solid()
    band.fill.fore_color.theme_color = MSO_THEME_COLOR.ACCENT_1
    band.line.fill.background()
    band.shadow.inherit = False
    band.element.xpath(".//p:cNvPr")[0].set("id", "20")
    deck.slide_master.shapes._spTree.insert(2, band.element)
    _drop(deck.part, RELATIONSHIP_TYPE.SLIDE)
    deck.element.sldIdLst.clear()


def _style_layout(layout: Any, name: str, boxes: Sequence[Box], footer: str) -> None:
    layout.name = name
    layout.element.attrib.pop("type")
    for shape, box in zip(layout.placeholders, boxes, strict=False):
        shape.left, shape.top, shape.width, shape.height = millimetres(box)
    for shape in list(layout.placeholders):
        if shape.placeholder_format.type == PP_PLACEHOLDER.FOOTER:
            shape.text = footer
        if shape.placeholder_format.idx == 2:  # The second column, where the figure goes.
            shape.element.getparent().remove(shape.element)
    for style in layout.element.xpath("//a:lstStyle//a:defRPr[@sz]"):
        del style.attrib["sz"]
    for style in layout.element.xpath("//a:lstStyle/*[@algn]"):
        style.set("algn", "l")


def _saved(deck: Any) -> bytes:
    file = io.BytesIO()
    deck.save(file)
    return _undated(file.getvalue())


def _undated(package: bytes) -> bytes:
    """Without the time of saving, which is also in the workbook behind each chart."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(package)) as source, zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            part = source.read(name)
            if name.endswith(".xlsx"):
                part = _undated(part)
            if name == "docProps/core.xml":
                part = re.sub(rb"\d{4}-[\d:T-]+Z", f"{SAVED.isoformat()}Z".encode(), part)
            target.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
    return file.getvalue()
