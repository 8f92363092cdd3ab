"""A page to draw on, in millimetres from its top left corner."""

import io
import math
from collections.abc import Sequence
from typing import Literal

import pymupdf
from PIL import Image

from pytest_mka.taskkit.building import needs_extra
from pytest_mka.taskkit.fonts import SANS, SANS_BOLD, register_fonts

with needs_extra():
    from reportlab.lib.units import mm
    from reportlab.pdfgen.canvas import Canvas

Point = tuple[float, float]
Align = Literal["left", "centre", "right"]

A4 = (210.0, 297.0)
A3_LANDSCAPE = (420.0, 297.0)
INK = "#161616"


class Paper:
    def __init__(self, size: Point = A4) -> None:
        register_fonts()
        self.width, self.height = size
        self._pdf = io.BytesIO()
        self._canvas = Canvas(self._pdf, pagesize=(self.width * mm, self.height * mm))
        self._canvas.setLineCap(1)

    def text(
        self,
        at: Point,
        words: str,
        size: float = 10,
        *,
        bold: bool = False,
        align: Align = "left",
        colour: str = INK,
    ) -> None:
        """Set one line with its baseline at `at`; `size` is in points."""
        canvas = self._canvas
        canvas.setFont(SANS_BOLD if bold else SANS, size)
        canvas.setFillColor(colour)
        draw = {
            "left": canvas.drawString,
            "centre": canvas.drawCentredString,
            "right": canvas.drawRightString,
        }[align]
        draw(*self._in_points(at), words)

    def lines(self, at: Point, lines: Sequence[str], size: float = 9) -> None:
        for index, words in enumerate(lines):
            self.text((at[0], at[1] + index * size * 0.5), words, size)

    def line(self, *points: Point, weight: float = 0.2, colour: str = INK) -> None:
        self.shape(points, weight=weight, colour=colour, closed=False)

    def shape(
        self,
        points: Sequence[Point],
        *,
        weight: float = 0.2,
        colour: str = INK,
        fill: str | None = None,
        closed: bool = True,
    ) -> None:
        """Join the points. A weight of 0 leaves the outline out."""
        canvas = self._canvas
        path = canvas.beginPath()
        path.moveTo(*self._in_points(points[0]))
        for point in points[1:]:
            path.lineTo(*self._in_points(point))
        if closed:
            path.close()
        canvas.setLineJoin(0 if closed else 1)
        canvas.setLineWidth(weight * mm)
        canvas.setStrokeColor(colour)
        canvas.setFillColor(fill or colour)
        canvas.drawPath(path, stroke=weight > 0, fill=fill is not None)

    def box(self, at: Point, size: Point, *, weight: float = 0.2, fill: str | None = None) -> None:
        (x, y), (width, height) = at, size
        corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
        self.shape(corners, weight=weight, fill=fill)

    def image(self, dpi: int) -> Image.Image:
        """Finish the page and return its pixels."""
        self._canvas.save()
        with pymupdf.open(stream=self._pdf.getvalue()) as document:
            pixels = document[0].get_pixmap(dpi=dpi)
        return Image.frombytes("RGB", (pixels.width, pixels.height), pixels.samples)

    def _in_points(self, point: Point) -> Point:
        return point[0] * mm, (self.height - point[1]) * mm


def arc(centre: Point, radius: float, start: float = 0, end: float = 360) -> list[Point]:
    """Points along a circle, between two angles in degrees."""
    angles = (math.radians(start + (end - start) * step / 36) for step in range(37))
    return [(centre[0] + radius * math.cos(a), centre[1] + radius * math.sin(a)) for a in angles]
