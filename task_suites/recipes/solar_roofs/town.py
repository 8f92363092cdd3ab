"""The streets as flat shapes with heights, in metres east and north of the tile's centre."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from pytest_mka.taskkit.paper import Point, arc

TILE = (300, 220)
BLOCK = (54, 80)
STREET = 8
LANDMARKS = ("tennis courts", "car park", "allotments", "pond")
PAINTS = ("#d8d8d6", "#2b2f36", "#8e2a26", "#35507c", "#a4a8ad", "#50555b")
TILES = (("#6f4a3c", "#9c6a52"), ("#4b4e55", "#6e727a"), ("#66503f", "#8d725a"))


@dataclass(frozen=True)
class Shape:
    kind: str
    outline: Sequence[Point]
    colour: str
    height: float = 0


@dataclass(frozen=True)
class Building:
    """The one large building of a street block."""

    column: int
    row: int
    landmark: str
    l_shaped: bool
    size: tuple[int, int]
    height: float
    rooflights: int
    has_panels: bool
    trees: int

    @property
    def description(self) -> str:
        return f"{'L-shaped' if self.l_shaped else 'Rectangular'} building by the {self.landmark}"


def box(x: float, y: float, width: float, depth: float) -> list[Point]:
    return [(x, y), (x + width, y), (x + width, y + depth), (x, y + depth)]


class Town:
    """`east` and `north` are 1 or -1: the sides on which the river and the railway lie."""

    def __init__(self, buildings: Sequence[Building], east: int, north: int, seed: float) -> None:
        self._random = Random(seed)
        self._east, self._north = east, north
        self._turn = math.radians(self._random.choice((-1, 1)) * self._random.uniform(2, 4))
        self.shapes: list[Shape] = []
        self.roofs: dict[Building, list[Point]] = {}
        taken = {(building.column, building.row): building for building in buildings}
        for column in range(-1, 4):
            for row in range(-1, 2):
                self._block(*self._corner(column, row), taken.get((column, row)))
        self._river_and_railway()

    def around(self, building: Building, margin: float) -> list[Point]:
        """The outline of a building's block, grown by `margin`."""
        x, y = self._corner(building.column, building.row)
        width, depth = (side + 2 * margin for side in BLOCK)
        return self._turned(box(x - margin, y - margin, width, depth))

    def _corner(self, column: int, row: int) -> Point:
        x = self._east * (-107 + column * (BLOCK[0] + STREET))
        y = self._north * (-54 + row * (BLOCK[1] + STREET))
        return x - BLOCK[0] / 2, y - BLOCK[1] / 2

    def _turned(self, outline: Sequence[Point]) -> list[Point]:
        cos, sin = math.cos(self._turn), math.sin(self._turn)
        return [(round(x * cos - y * sin, 2), round(x * sin + y * cos, 2)) for x, y in outline]

    def _add(self, kind: str, outline: Sequence[Point], colour: str, height: float = 0) -> None:
        self.shapes.append(Shape(kind, self._turned(outline), colour, height))

    def _block(self, x: float, y: float, building: Building | None) -> None:
        self._add("block", box(x - 1.2, y - 1.2, BLOCK[0] + 2.4, BLOCK[1] + 2.4), "#9b9890")
        self._add("grass", box(x, y, *BLOCK), self._random.choice(("#5d7342", "#66783f")))
        for along in self._random.sample(range(2, 76, 6), 4):
            self._car(x - 3.3, y + along)
        bands = ["houses", "building", "landmark"] if building else ["houses"] * 4
        self._random.shuffle(bands)
        for band in bands:
            if building and band == "building":
                self._building(x, y, building)
            elif building and band == "landmark":
                self._landmark(x, y, building.landmark)
            else:
                self._houses(x, y)
            y += {"houses": 18, "building": 38, "landmark": 24}[band]

    def _houses(self, x: float, y: float) -> None:
        for left in (x + 2, x + 15, x + 28, x + 41):
            width, front = self._random.uniform(8.5, 11), y + self._random.uniform(2, 4)
            shaded, sunny = self._random.choice(TILES)
            self._add("paving", box(left, y + 1, width + 1.5, 11), "#8c867a")
            self._add("house", box(left, front, width, 7.6), sunny, 6.5)
            self._add("ridge", box(left, front + 3.8, width, 3.8), shaded, 6.5)
            if self._random.random() < 0.5:
                self._tree(left + width / 2, y + 14.5, self._random.uniform(2, 3), 5)

    def _building(self, x: float, y: float, building: Building) -> None:
        width, depth = building.size
        left, front = x + (BLOCK[0] - width) / 2, y + 9
        colour = self._random.choice(("#8d9395", "#7c8085", "#6f777e", "#7f8c86"))
        self._add("paving", box(left - 2.5, front - 1, width + 5, depth + 3), "#ab9a7e")
        outline = box(left, front, width, depth)
        if building.l_shaped:
            inner = (left + width * 0.6, front + depth * 0.6)
            outline[2:3] = [(left + width, inner[1]), inner, (inner[0], front + depth)]
        self._add("roof", outline, colour, building.height)
        self.roofs[building] = self._turned(outline)
        spots = [(left + 2.5 + 4.5 * i, front + 2 + 5 * j) for i in range(5) for j in range(2)]
        for spot in self._random.sample(spots, building.rooflights):
            self._add("rooflight", box(*spot, 2, 3), "#e3edf2")
        for row in range(int((depth * 0.6 - 2) / 2.6) if building.has_panels else 0):
            for index in range(int((width - 4) / 1.5)):
                self._add(
                    "panel", box(left + 2 + 1.5 * index, front + 2 + 2.6 * row, 1.1, 1.7), "#1f2f55"
                )
        for index in range(building.trees):
            height = building.height + self._random.uniform(7, 10)
            self._tree(left + width - 4 - 7.5 * index, y + 4.5, 4, height)

    def _landmark(self, x: float, y: float, name: str) -> None:
        x, y = x + self._random.uniform(2, 12), y + 1
        if name == "car park":
            self._add("paving", box(x, y, 39, 21), "#5e6064")
            for left, front in ((x + 1 + 2.6 * i, y + j) for i in range(15) for j in (1, 15)):
                self._add("paint", box(left, front, 0.05, 5), "#c9c9c4")
                if left < x + 36 and self._random.random() < 0.6:
                    self._car(left + 0.4, front + 0.3)
        elif name == "allotments":
            for left, front in ((x + 4.4 * i, y + 7.2 * j) for i in range(9) for j in range(3)):
                self._add(
                    "soil", box(left, front, 3.7, 6.4), self._random.choice(("#54422f", "#7d6849"))
                )
                for row in range(self._random.randint(0, 5)):
                    self._add(
                        "grass", box(left + 0.3, front + 0.5 + 1.2 * row, 3.1, 0.4), "#55803c"
                    )
        elif name == "pond":
            for kind, colour, grow in (("soil", "#8b8460", 1.1), ("water", "#35555e", 1)):
                self._add(kind, list(_pond(x + 19, y + 11, grow)), colour)
        else:
            self._courts(x, y)

    def _courts(self, x: float, y: float) -> None:
        self._add("paving", box(x, y - 0.5, 30, 23), "#93564a")
        for front in (y + 0.3, y + 11.5):
            self._add("paving", box(x + 3, front, 23.8, 10.2), "#3f7561")
            lines: list[tuple[float, ...]] = [
                (0, across, 23.8, 0) for across in (0, 1.3, 8.9, 10.2)
            ]
            lines += [(along, 0, 0, 10.2) for along in (0, 11.9, 23.8)]
            lines += [(5.5, 1.3, 0, 7.6), (18.3, 1.3, 0, 7.6), (5.5, 5.1, 12.8, 0)]
            for along, across, width, depth in lines:
                self._add("paint", box(x + 3 + along, front + across, width, depth), "#e8e8e2")

    def _river_and_railway(self) -> None:
        phase = self._random.uniform(0, 6)
        course = [
            (self._east * (130 + 4 * math.sin(y / 38 + phase)), y) for y in range(-130, 131, 5)
        ]
        self._add("grass", box(self._east * 143 - 30, -130, 60, 260), "#566c3e")
        self._add("grass", box(-170, self._north * 105 - 23, 340, 46), "#61693f")
        banks = [(x - 8, y) for x, y in course] + [(x + 8, y) for x, y in reversed(course)]
        self._add("water", banks, "#3b5553")
        for x, y in self._random.sample(course, 30):
            self._tree(x + self._random.choice((-11, 12)), y, self._random.uniform(2.5, 4), 7)
        middle = self._north * 93
        self._add("railway", box(-170, middle - 5.5, 340, 11), "#7d7468", 0.1)
        for track in (middle - 2.2, middle + 2.2):
            for along in range(-170, 170):
                self._add("track", box(along, track - 1.3, 0.2, 2.6), "#574c41", 0.1)
            for rail in (-0.72, 0.72):
                self._add("rail", box(-170, track + rail, 340, 0), "#352d28", 0.1)

    def _tree(self, x: float, y: float, radius: float, height: float) -> None:
        crown = [
            (u + self._random.gauss(0, 0.25), v + self._random.gauss(0, 0.25))
            for u, v in arc((x, y), radius)
        ]
        self._add("tree", crown, self._random.choice(("#38522b", "#435c2e", "#314a2c")), height)

    def _car(self, x: float, y: float) -> None:
        paint = self._random.choice(PAINTS)
        self._add("car", box(x, y, 1.7, 4.2), paint, 1.4)
        self._add("car", box(x + 0.2, y + 0.7, 1.3, 2.5), "#22282e", 1.4)
        self._add("car", box(x + 0.2, y + 1.2, 1.3, 1.3), paint, 1.4)


def _pond(x: float, y: float, grow: float) -> Iterator[Point]:
    for u, v in arc((0, 0), grow):
        wave = 1 + 0.12 * math.sin(3 * math.atan2(v, u) + x)
        yield x + 15 * u * wave, y + 8.5 * v * wave
