"""Ballpoint marks: block capitals, figures, ticks and strikes, never the same twice."""

from collections.abc import Sequence
from random import Random

import numpy as np

from pytest_mka.taskkit.building import needs_extra
from pytest_mka.taskkit.paper import Paper, Point

with needs_extra():
    from scipy.interpolate import make_interp_spline  # type: ignore[import-untyped]

# Each stroke is a curve through points "xy" on a grid 6 wide and 9 high; "|" lifts the pen.
GLYPHS = {
    "0": "39 17 04 11 30 52 55 48 29",
    "1": "39 30",
    "2": "07 29 58 55 22 00|00 60",
    "3": "08 39 57 25|25 54 51 20 01",
    "4": "39 03|03 63|46 40",
    "5": "59 19|19 05|05 36 54 51 20 01",
    "6": "49 16 03 10 40 53 35 03",
    "7": "09 69|69 20",
    "8": "58 39 17 35 52 30 02 35 58",
    "9": "58 29 07 25 57|58 54 40",
    "A": "00 39|39 60|13 53",
    "B": "09 00|09 49 57 25|25 54 51 00",
    "C": "58 39 06 02 30 61",
    "D": "09 00|09 48 64 41 00",
    "E": "09 00|09 59|05 45|00 50",
    "F": "09 00|09 59|05 45",
    "G": "58 39 06 02 30 64|34 64",
    "H": "09 00|59 50|05 55",
    "I": "39 30|19 59|10 50",
    "J": "59 53 30 02",
    "K": "09 00|59 04|15 60",
    "L": "09 00|00 50",
    "M": "00 09|09 33|33 69|69 60",
    "N": "00 09|09 50|50 59",
    "O": "39 07 02 30 62 67 29",
    "P": "09 00|09 49 67 44 04",
    "Q": "39 07 02 30 62 67 29|33 70",
    "R": "09 00|09 49 57 35 05|25 60",
    "S": "58 29 07 25 53 41 20 01",
    "T": "09 69|39 30",
    "U": "09 03 20 52 59",
    "V": "09 30|30 69",
    "W": "09 10|10 36|36 50|50 79",
    "X": "09 60|69 00",
    "Y": "09 35|69 20",
    "Z": "09 69|69 00|00 60",
    ".": "10 11",
    ",": "22 21 10",
    "-": "14 54",
    "/": "00 49",
    "(": "39 16 13 30",
    ")": "09 26 23 00",
    " ": "",
}
NARROW = " .,()1/"
BLUE = "#1d2f8f"


class Pen:
    def __init__(self, paper: Paper, random: Random) -> None:
        self._paper = paper
        self._random = random

    def write(self, at: Point, words: str, height: float = 3.2) -> None:
        x, y = at
        for character in words.upper():
            unit = height / 9 * self._random.uniform(0.94, 1.06)
            y += self._random.uniform(-0.12, 0.09)
            for stroke in filter(None, GLYPHS[character].split("|")):
                grid = [(int(point[0]), int(point[1])) for point in stroke.split()]
                self._stroke([(x + (0.85 * u + 0.18 * v) * unit, y - v * unit) for u, v in grid])
            x += unit * (5.2 if character in NARROW else 7.4)

    def strike(self, at: Point, length: float) -> None:
        x, y = at
        self._stroke([(x, y + 0.4), (x + length / 2, y - 0.1), (x + length, y - 0.4)])

    def tick(self, centre: Point) -> None:
        x, y = centre
        self._stroke([(x - 1.6, y - 0.2), (x - 0.4, y + 1.5)])
        self._stroke([(x - 0.4, y + 1.5), (x + 1.1, y - 1.2), (x + 3.4, y - 3.4)])

    def _stroke(self, points: Sequence[Point]) -> None:
        shaky = [[value + self._random.gauss(0, 0.05) for value in point] for point in points]
        last = len(points) - 1
        curve = make_interp_spline(range(last + 1), shaky, k=min(2, last))
        smooth = [(x, y) for x, y in curve(np.linspace(0, last, 6 * last + 1))]
        self._paper.line(*smooth, weight=self._random.uniform(0.3, 0.4), colour=BLUE)
