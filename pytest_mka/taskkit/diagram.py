"""Boxes and arrows on paper, for process maps and system diagrams."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from pytest_mka.taskkit.paper import INK, Paper, Point, arc

Form = Literal["box", "rounded", "diamond", "cylinder"]
POINT = 0.3528  # Millimetres.


@dataclass(frozen=True)
class Node:
    centre: Point
    label: str
    size: Point = (32, 16)
    form: Form = "rounded"
    fill: str = "#ffffff"

    def at(self, across: float, down: float) -> Point:
        """A point of the node: -1 is its left or top edge, 1 its right or bottom edge."""
        (x, y), (width, height) = self.centre, self.size
        return x + across * width / 2, y + down * height / 2

    @property
    def left(self) -> Point:
        return self.at(-1, 0)

    @property
    def right(self) -> Point:
        return self.at(1, 0)

    @property
    def top(self) -> Point:
        return self.at(0, -1)

    @property
    def bottom(self) -> Point:
        return self.at(0, 1)

    def draw(self, paper: Paper, size: float = 9, weight: float = 0.35) -> None:
        paper.shape(self._outline(), weight=weight, fill=self.fill)
        x, y = self.centre
        if self.form == "cylinder":
            paper.line(*self._rim(-1, 0, 180), weight=weight)
            y += 1.5
        caption(paper, (x, y), self.label, size)

    def _outline(self) -> list[Point]:
        corners = ((1, 1), (-1, 1), (-1, -1), (1, -1))
        if self.form == "box":
            return [self.at(*corner) for corner in corners]
        if self.form == "diamond":
            return [self.top, self.right, self.bottom, self.left]
        if self.form == "cylinder":
            return [*self._rim(1, 0, 180), *self._rim(-1, 180, 360)]
        radius, outline = 2.5, []
        for quarter, (across, down) in enumerate(corners):
            x, y = self.at(across, down)
            centre = (x - across * radius, y - down * radius)
            outline += arc(centre, radius, 90 * quarter, 90 * quarter + 90)
        return outline

    def _rim(self, down: int, start: float, end: float) -> list[Point]:
        x, y = self.at(0, down)
        circle = arc((0, 0), 1, start, end)
        return [(x + u * self.size[0] / 2, y + 2 * (v - down)) for u, v in circle]


def caption(paper: Paper, centre: Point, words: str, size: float = 9, colour: str = INK) -> None:
    """Set lines of text, centred both ways."""
    lines = words.split("\n")
    for index, line in enumerate(lines):
        drop = (0.35 + 1.2 * (index - (len(lines) - 1) / 2)) * size * POINT
        paper.text((centre[0], centre[1] + drop), line, size, align="centre", colour=colour)


def arrow(
    paper: Paper, *points: Point, dashed: bool = False, colour: str = INK, weight: float = 0.35
) -> None:
    """Join the points, with a head at the last."""
    for stroke in dashes(points) if dashed else [points]:
        paper.line(*stroke, weight=weight, colour=colour)
    (x0, y0), (x, y) = points[-2:]
    heading = math.degrees(math.atan2(y0 - y, x0 - x))
    first, *_, last = arc((x, y), 2.4 + 2 * weight, heading - 20, heading + 20)
    paper.shape([(x, y), first, last], weight=0, fill=colour)


def dashes(points: Sequence[Point], pitch: float = 3.2) -> list[Sequence[Point]]:
    strokes: list[Sequence[Point]] = []
    for (x0, y0), (x1, y1) in pairwise(points):
        count = max(1, round(math.dist((x0, y0), (x1, y1)) / pitch))
        for index in range(count):
            shares = (index / count, (index + 0.55) / count)
            strokes.append([(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share) for share in shares])
    return strokes
