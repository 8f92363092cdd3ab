"""Draw the building on paper: walls, openings, furniture and a scale bar, but no dimensions."""

import math
from dataclasses import dataclass

from pytest_mka.taskkit.paper import INK, Paper, Point, arc
from recipes.floor_plan_review import layout
from recipes.floor_plan_review.layout import (
    DEPTH,
    FINAL_EXITS,
    LENGTH,
    OUTER_WALL,
    PARTITION,
    Area,
    Design,
    Door,
)

WALL, WHITE, FURNITURE = "#3a3a3a", "#ffffff", "#777777"


def call_point(paper: Paper, at: Point) -> None:
    paper.box((at[0] - 1.7, at[1] - 1.7), (3.4, 3.4), weight=0.3, fill=WHITE)
    paper.shape(arc(at, 0.8), fill=INK)


def extinguisher(paper: Paper, at: Point) -> None:
    x, y = at
    paper.shape([(x, y - 1.7), (x + 1.8, y + 1.7), (x - 1.8, y + 1.7)], weight=0.3, fill=WHITE)
    paper.shape(arc((x, y + 0.6), 0.45), fill=INK)


@dataclass(frozen=True)
class Plan:
    paper: Paper
    origin: Point
    scale: float  # Millimetres of paper to a metre of building.

    def at(self, point: Point) -> Point:
        return self.origin[0] + point[0] * self.scale, self.origin[1] + point[1] * self.scale

    def draw(self, design: Design) -> None:
        rooms = layout.rooms(design)
        self._fill(Area(-OUTER_WALL, -OUTER_WALL, LENGTH + OUTER_WALL, DEPTH + OUTER_WALL), WALL)
        for area in rooms.values():
            self._fill(area, WHITE)
        lobby = rooms["Lobby"]
        self._fill(Area(lobby.west, lobby.north - 1, lobby.east, lobby.south), WHITE)
        self._riser(layout.riser(design))
        for door in layout.doors(design):
            self._door(door)
        for name, area in rooms.items():
            # The lobby's name stands clear of a door that opens inwards.
            x, y = area.centre[0], area.centre[1] - (1.2 if name == "Lobby" else 0)
            self.paper.text(self.at((x, y)), name.upper(), 7.5, bold=True, align="centre")
            if name not in ("Corridor", "Lobby", "Store"):
                self._windows(area)
        self._furnish(rooms)
        for alarm, appliance in layout.fire_points(design).values():
            call_point(self.paper, self.at(alarm))
            extinguisher(self.paper, self.at(appliance))

    def scale_bar(self, at: Point) -> None:
        x, y = at
        for index, (start, end) in enumerate(
            zip((0, 1, 2, 3, 4, 5), (1, 2, 3, 4, 5, 10), strict=True)
        ):
            size = ((end - start) * self.scale, 2.2)
            self.paper.box((x + start * self.scale, y), size, fill=WHITE if index % 2 else INK)
        for metres in (0, 1, 2, 3, 4, 5, 10):
            self.paper.text((x + metres * self.scale, y - 1.5), str(metres), 8, align="centre")
        self.paper.text((x + 10 * self.scale + 3, y + 2.2), "metres", 8)

    def _corners(self, area: Area) -> list[Point]:
        west, north, east, south = area.west, area.north, area.east, area.south
        return [self.at(p) for p in ((west, north), (east, north), (east, south), (west, south))]

    def _fill(self, area: Area, colour: str) -> None:
        self.paper.shape(self._corners(area), weight=0, fill=colour)

    def _riser(self, area: Area) -> None:
        self._fill(Area(area.west, area.north, area.east, area.south + PARTITION), WALL)
        void = Area(area.west + 0.1, area.north + 0.1, area.east - 0.1, area.south)
        self._fill(void, WHITE)
        corners = self._corners(void)
        self.paper.line(corners[0], corners[2], weight=0.15)
        self.paper.line(corners[1], corners[3], weight=0.15)
        self.paper.text(self.at((area.centre[0], area.south + 0.5)), "RISER", 6.5, align="centre")

    def _door(self, door: Door) -> None:
        width, behind = door.width_mm / 1000, -door.wall - 0.02
        gap = [(0, 0.02), (width, 0.02), (width, behind), (0, behind)]
        self.paper.shape([self.at(door.point(*p)) for p in gap], weight=0, fill=WHITE)
        self.paper.line(self.at(door.hinge), self.at(door.point(0, width)), weight=0.5)
        self.paper.line(*(self.at(door.point(*p)) for p in arc((0, 0), width, 0, 90)), weight=0.15)
        x, y = self.at(door.point(width / 2, width + 0.4))
        self.paper.box((x - 3.6, y - 2), (7.2, 4), weight=0.15)
        self.paper.text((x, y + 0.9), door.mark, 7, align="centre")
        if door.mark in FINAL_EXITS:
            below = door.opens != layout.NORTH
            self.paper.text((x, y + (5 if below else -3.2)), "EXIT", 7, bold=True, align="centre")

    def _windows(self, room: Area) -> None:
        north = -OUTER_WALL if room.north == 0 else DEPTH
        count = max(1, math.floor((room.east - room.west) / 3))
        for index in range(count):
            x = room.west + (index + 0.5) * (room.east - room.west) / count
            frame = Area(x - 0.7, north, x + 0.7, north + OUTER_WALL)
            self.paper.shape(self._corners(frame), weight=0.15, fill=WHITE)
            y = frame.centre[1]
            self.paper.line(self.at((frame.west, y)), self.at((frame.east, y)), weight=0.35)

    def _furnish(self, rooms: dict[str, Area]) -> None:
        for name, offsets in (("Hall", (-4.0, -1.8, 0.4, 2.6)), ("Classroom", (-0.5, 1.8))):
            for offset in offsets:
                for y in (1.5, 4.8):
                    self._table((rooms[name].centre[0] + offset, y))
        self._table((rooms["Meeting room"].centre[0], 1.8))
        for name in ("Office", "Staff room"):
            self._table((rooms[name].centre[0] + 0.6, DEPTH - 1.15))
        self._sanitary_ware(rooms["Toilets"], rooms["Access WC"])

    def _sanitary_ware(self, toilets: Area, accessible: Area) -> None:
        for index in range(3):
            x = toilets.east - index - 1
            self._cubicle(x, DEPTH - 1.6)
            self._toilet(x + 0.5)
            self._outline(Area(x + 0.4, toilets.north, x + 0.85, toilets.north + 0.4))
        self._toilet(accessible.east - 0.5)
        self._outline(Area(accessible.east - 0.35, DEPTH - 1.5, accessible.east, DEPTH - 1.05))

    def _table(self, centre: Point) -> None:
        x, y = centre
        self._outline(Area(x - 0.7, y - 0.35, x + 0.7, y + 0.35))
        for west in (x - 0.55, x + 0.15):
            for north in (y - 0.8, y + 0.4):
                self._outline(Area(west, north, west + 0.4, north + 0.4))

    def _cubicle(self, x: float, y: float) -> None:
        hinge = (x + 0.2, y)
        partition = [(x + 1, y), (x + 0.85, y), *arc(hinge, 0.65, 0, 90), hinge, (x, y), (x, DEPTH)]
        self.paper.line(*map(self.at, partition), colour=FURNITURE)

    def _toilet(self, x: float) -> None:
        self._outline(Area(x - 0.22, DEPTH - 0.2, x + 0.22, DEPTH))
        self.paper.shape(arc(self.at((x, DEPTH - 0.42)), 0.21 * self.scale), colour=FURNITURE)

    def _outline(self, area: Area) -> None:
        self.paper.shape(self._corners(area), colour=FURNITURE)
