"""Where the rooms and doors are: metres east and south of the inside north-west corner."""

import math
from dataclasses import dataclass

from pytest_mka.taskkit.paper import Point

LENGTH, DEPTH, HALL_DEPTH = 25.0, 13.6, 7.0
PARTITION, OUTER_WALL = 0.15, 0.35
CORRIDOR_NORTH = HALL_DEPTH + PARTITION
CORRIDOR_SOUTH = CORRIDOR_NORTH + 1.8
LOBBY_WIDTH = 3.2
NORTH, SOUTH, EAST, WEST = (0, -1), (0, 1), (1, 0), (-1, 0)
FINAL_EXITS = ("D01", "D02")
MAIN_EXIT_MM = 1250
AREA_PER_PERSON = {"Hall": 1.4, "Classroom": 2, "Meeting room": 2, "Office": 6, "Staff room": 6}


@dataclass(frozen=True)
class Design:
    """One revision of the drawing."""

    revision: str
    hall_length: float
    corridor_mm: int  # Beside the riser, where the corridor is narrowest.
    dead_end: float
    inward_exit: str | None
    narrow_door: str | None
    unserved_exit: str | None  # It has an extinguisher where its call point should be.
    west_exit_mm: int = 1050

    def door_mm(self, mark: str) -> int:
        if mark == self.narrow_door:
            return 775
        # The store's door is narrow too, but exempt.
        widths = {"D01": MAIN_EXIT_MM, "D02": self.west_exit_mm, "D03": 1050, "D09": 725}
        return widths.get(mark, 900)


@dataclass(frozen=True)
class Room:
    length: float
    depth: float
    factor: float

    @property
    def area(self) -> float:
        return round(self.length * self.depth, 1)

    @property
    def load(self) -> int:
        return math.ceil(round(self.area / self.factor, 6))


@dataclass(frozen=True)
class Area:
    west: float
    north: float
    east: float
    south: float

    @property
    def centre(self) -> Point:
        return (self.west + self.east) / 2, (self.north + self.south) / 2


@dataclass(frozen=True)
class Door:
    mark: str
    serves: str
    width_mm: int
    hinge: Point  # On the face of the wall from which the leaf swings.
    closes: Point  # From the hinge to the other jamb.
    opens: Point
    wall: float = PARTITION

    def point(self, along: float, out: float) -> Point:
        (x, y), (along_x, along_y), (out_x, out_y) = self.hinge, self.closes, self.opens
        return x + along * along_x + out * out_x, y + along * along_y + out * out_y


def rooms(design: Design) -> dict[str, Area]:
    lobby_east = LENGTH - design.dead_end
    lobby_west = lobby_east - LOBBY_WIDTH
    north = {"Hall": design.hall_length, "Classroom": 20.2, "Meeting room": LENGTH}
    south = {
        "Office": 5.6,
        "Toilets": lobby_west - 2.7,
        "Access WC": lobby_west - PARTITION,
        "Lobby": lobby_east,
        "Store": lobby_east + 3.1,
        "Staff room": LENGTH,
    }
    return {
        **_row(north, 0, HALL_DEPTH),
        "Corridor": Area(0, CORRIDOR_NORTH, LENGTH, CORRIDOR_SOUTH),
        **_row(south, CORRIDOR_SOUTH + PARTITION, DEPTH),
    }


def occupied_rooms(design: Design) -> dict[str, Room]:
    return {
        name: Room(round(area.east - area.west, 2), round(area.south - area.north, 2), factor)
        for name, area in rooms(design).items()
        if (factor := AREA_PER_PERSON.get(name))
    }


def fire_points(design: Design) -> dict[str, tuple[Point, Point]]:
    """For each final exit, where the nearest call point is, and where an extinguisher is."""
    lobby, wall = rooms(design)["Lobby"], CORRIDOR_NORTH + 0.2
    near_and_far = {
        "D01": ((lobby.east - 0.2, DEPTH - 0.7), (lobby.east + 1.8, wall)),
        "D02": ((1.6, wall), (7.6, wall)),
    }
    return {
        mark: (far, near) if mark == design.unserved_exit else (near, far)
        for mark, (near, far) in near_and_far.items()
    }


def riser(design: Design) -> Area:
    return Area(3.4, CORRIDOR_NORTH + design.corridor_mm / 1000, 5.2, CORRIDOR_SOUTH)


def doors(design: Design) -> list[Door]:
    areas = rooms(design)

    def final_exit(mark: str, name: str, inside: Point, closes: Point, out: Point) -> Door:
        if mark == design.inward_exit:
            hinge, opens = inside, (-out[0], -out[1])
        else:
            hinge, opens = (inside[0] + out[0] * OUTER_WALL, inside[1] + out[1] * OUTER_WALL), out
        return Door(mark, name, design.door_mm(mark), hinge, closes, opens, OUTER_WALL)

    def room_door(mark: str, name: str) -> Door:
        area = areas[name]
        y, opens = (area.south, NORTH) if area.north == 0 else (area.north, SOUTH)
        hinge, closes = (
            ((area.east - 0.3, y), WEST) if name == "Hall" else ((area.west + 0.3, y), EAST)
        )
        return Door(mark, name, design.door_mm(mark), hinge, closes, opens)

    names = [name for name in areas if name not in ("Corridor", "Lobby")]
    return [
        final_exit("D01", "Main entrance", (areas["Lobby"].west + 0.95, DEPTH), EAST, SOUTH),
        final_exit("D02", "West exit", (0, CORRIDOR_NORTH + 0.35), SOUTH, WEST),
        *(room_door(f"D{number:02}", name) for number, name in enumerate(names, 3)),
    ]


def _row(east_walls: dict[str, float], north: float, south: float) -> dict[str, Area]:
    row, west = {}, 0.0
    for name, east in east_walls.items():
        row[name] = Area(west, north, east, south)
        west = east + PARTITION
    return row
