"""Typeset letters, extracts and reports as searchable A4 PDFs."""

import io
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from pytest_mka.taskkit.building import needs_extra
from pytest_mka.taskkit.fonts import BOLD, SANS, SANS_BOLD, register_fonts

with needs_extra():
    from reportlab import platypus, rl_config
    from reportlab.lib.pagesizes import A4
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.lib.units import mm
    from reportlab.pdfgen.canvas import Canvas

MARGIN = 20 * mm
TEXT_WIDTH = A4[0] - 2 * MARGIN - 12  # A frame pads each side by 6 points.


class Document:
    """Text may hold ReportLab's markup, such as <b>."""

    def __init__(self, issuer: str, footer: str, colour: str, font: str = SANS) -> None:
        register_fonts()
        self._issuer, self._footer, self._colour = issuer, footer, colour
        self._body = ParagraphStyle("body", fontName=font, fontSize=10, leading=13, spaceAfter=5)
        self._story: list[platypus.Flowable] = []

    def heading(self, text: str, size: float = 11.5) -> None:
        style = self._body.clone(
            "heading",
            fontName=BOLD[self._body.fontName],
            fontSize=size,
            leading=size * 1.2,
            textColor=self._colour,
            spaceBefore=8,
            keepWithNext=True,
        )
        self._story.append(platypus.Paragraph(text, style))

    def paragraph(self, text: str) -> None:
        self._story.append(platypus.Paragraph(text, self._body))

    def clause(self, number: str, text: str) -> None:
        style = self._body.clone("clause", leftIndent=11 * mm, bulletFontName=self._body.fontName)
        self._story.append(platypus.Paragraph(text, style, bulletText=number))

    def table(self, rows: Sequence[Sequence[str]], widths: Sequence[float]) -> None:
        """The first row is the header; `widths` are in millimetres."""
        style = self._body.clone("cell", fontSize=9, leading=11)
        marked = [[f"<b>{text}</b>" for text in rows[0]], *rows[1:]]
        table = platypus.Table(
            [[platypus.Paragraph(text, style) for text in row] for row in marked],
            colWidths=[width * mm for width in widths],
            style=[
                ("GRID", (0, 0), (-1, -1), 0.4, "#999999"),
                ("BACKGROUND", (0, 0), (-1, 0), "#e9ecef"),
                ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ],
            spaceBefore=3,
            spaceAfter=8,
        )
        self._story.append(table)

    def picture(self, image: Image.Image) -> None:
        png = io.BytesIO()
        image.quantize(64).save(png, "PNG")
        self._story.append(platypus.Image(png, TEXT_WIDTH, TEXT_WIDTH * image.height / image.width))

    def save(self, path: Path) -> None:
        rl_config.useA85 = 0  # Seven-bit streams would be a quarter larger.
        template = platypus.SimpleDocTemplate(
            str(path),
            pagesize=A4,
            leftMargin=MARGIN,
            rightMargin=MARGIN,
            topMargin=27 * mm,
            bottomMargin=MARGIN,
            title=self._footer,
            author=self._issuer,
            invariant=True,
        )
        template.build(self._story, onFirstPage=self._letterhead, onLaterPages=self._letterhead)

    def _letterhead(self, canvas: Canvas, _: object) -> None:
        left, right, top = MARGIN + 6, A4[0] - MARGIN - 6, A4[1] - 19 * mm
        canvas.setFillColor(self._colour)
        canvas.setStrokeColor(self._colour)
        canvas.setFont(SANS_BOLD, 12)
        canvas.drawString(left, top, self._issuer)
        canvas.line(left, top - 3 * mm, right, top - 3 * mm)
        canvas.setFont(SANS, 8)
        canvas.drawString(left, 12 * mm, self._footer)
        canvas.drawRightString(right, 12 * mm, f"Page {canvas.getPageNumber()}")
