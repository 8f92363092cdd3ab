"""Write reports and memos as A4 Word documents, the same bytes each time."""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.table import Table
from docx.text.paragraph import Paragraph

MARGIN = 20
TEXT_WIDTH = 210 - 2 * MARGIN
SIZES = {"Normal": 10, "Title": 19, "Heading 1": 12.5, "Heading 2": 11, "Caption": 9}
SAVED = datetime(2026, 1, 1)


class Word:
    """Text may mark words as <b>bold</b>. Lengths are in millimetres."""

    def __init__(self, issuer: str, title: str, colour: str = "#1f3a5f") -> None:
        self.document = docx.Document()
        self._colour = colour.lstrip("#")
        properties = self.document.core_properties
        properties.author, properties.title, properties.comments = issuer, title, ""
        properties.created = properties.modified = SAVED
        self._drop_unused_parts()
        self._set_styles()
        self._set_page(issuer, title)
        self.document.add_heading(title, 0)

    def fields(self, values: Mapping[str, str]) -> None:
        """The block at the head of a memo, such as To, From and Date."""
        for label, value in values.items():
            layout = self.paragraph(f"<b>{label}:</b>\t{value}").paragraph_format
            layout.left_indent, layout.first_line_indent = Mm(28), Mm(-28)
            layout.tab_stops.add_tab_stop(Mm(28))
            layout.space_after = Pt(1)

    def heading(self, text: str, level: int = 1) -> None:
        self.document.add_heading(text, level)

    def paragraph(self, text: str, style: str | None = None) -> Paragraph:
        return _write(self.document.add_paragraph(style=style), text)

    def bullets(self, items: Sequence[str]) -> None:
        for text in items:
            self.paragraph(text, "List Bullet")

    def table(self, rows: Sequence[Sequence[str]], widths: Sequence[float]) -> Table:
        """The first row is the header. Widths that total more than TEXT_WIDTH overrun the page."""
        table: Table = self.document.add_table(len(rows), len(widths), "Table Grid")
        table.autofit = False
        for column, width in zip(table.columns, widths, strict=True):
            column.width = Mm(width)
        for index, (row, texts) in enumerate(zip(table.rows, rows, strict=True)):
            row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
            for cell, text, width in zip(row.cells, texts, widths, strict=True):
                cell.width = Mm(width)
                line = _write(cell.paragraphs[0], text if index else f"<b>{text}</b>", size=9)
                line.paragraph_format.space_before = line.paragraph_format.space_after = Pt(2)
                line.paragraph_format.keep_with_next = index == 0
        table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        for cell in table.rows[0].cells:
            shade = {qn("w:val"): "clear", qn("w:fill"): "E9ECEF"}
            cell._tc.get_or_add_tcPr().append(OxmlElement("w:shd", shade))
        self.paragraph("").paragraph_format.space_after = Pt(0)
        return table

    def picture(self, image: bytes, caption: str, width: float = TEXT_WIDTH) -> None:
        """`image` is the content of a PNG or JPEG file."""
        holder = self.document.add_paragraph()
        holder.add_run().add_picture(io.BytesIO(image), width=Mm(width))
        holder.alignment = WD_ALIGN_PARAGRAPH.CENTER
        holder.paragraph_format.keep_with_next = True
        self.paragraph(caption, "Caption")

    def save(self, path: Path) -> None:
        package = io.BytesIO()
        self.document.save(package)
        # A bare ZipInfo carries a fixed date, where python-docx stamps the time of saving.
        with zipfile.ZipFile(package) as stamped, zipfile.ZipFile(path, "w") as plain:
            for name in stamped.namelist():
                plain.writestr(zipfile.ZipInfo(name), stamped.read(name), zipfile.ZIP_DEFLATED)

    def _drop_unused_parts(self) -> None:
        """The template's thumbnail and its second copy of the styles are 40% of a short file."""
        for links in (self.document.part.rels, self.document.part.package.rels):
            for key, link in list(links.items()):
                if link.reltype.endswith(("thumbnail", "stylesWithEffects")):
                    del links[key]

    def _set_styles(self) -> None:
        for name, size in SIZES.items():
            style = self.document.styles[name]
            # The template's theme fonts would win over a font named here.
            style.element.get_or_add_rPr()._remove_rFonts()
            style.font.name, style.font.size = "Arial", Pt(size)
            style.paragraph_format.space_after = Pt(5)
            style.paragraph_format.line_spacing = 1.05
            if name.startswith("Heading"):
                style.paragraph_format.space_before = Pt(11)
            if name != "Normal":
                style.font.color.rgb = RGBColor.from_string(self._colour)

    def _set_page(self, issuer: str, title: str) -> None:
        page = self.document.sections[0]
        page.page_width, page.page_height = Mm(210), Mm(297)
        page.left_margin = page.right_margin = page.bottom_margin = Mm(MARGIN)
        page.top_margin = Mm(MARGIN + 3)
        _write(page.header.paragraphs[0], f"<b>{issuer}</b>")
        footer = _write(page.footer.paragraphs[0], f"{title}  |  Page ", size=8)
        number = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
        number.append(_write(footer, "1", size=8).runs[-1]._r)
        footer._p.append(number)


def _write(paragraph: Paragraph, text: str, size: float | None = None) -> Paragraph:
    for index, words in enumerate(re.split("</?b>", text)):
        if words:
            run = paragraph.add_run(words)
            run.bold = True if index % 2 else None
            run.font.size = Pt(size) if size else None
    return paragraph
