"""The blower's parts in half section: x runs from the cover to the drive end, and r outwards.

x is 0 at the housing's joint face.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from pytest_mka.taskkit.paper import Point
from recipes.rotor_clearance.case import BEARINGS, GASKETS, SCREW_HEADS, SHIM, SHIMS, Design

SCREW_CIRCLE = 36
FLANGE = 62
COVER_WALL = 8


@dataclass(frozen=True)
class Part:
    """`hatch` is the slope of the section lines, or 0 for a part that is filled or not cut."""

    name: str
    outline: Sequence[Point]
    hatch: float = 0
    fill: str = "#ffffff"


def steps(inner: Sequence[float], outer: Sequence[float]) -> list[Point]:
    """A turned profile. Each side alternates x, radius, x, radius, ..., x."""

    def side(values: Sequence[float]) -> list[Point]:
        return [(values[i + end], values[i]) for i in range(1, len(values), 2) for end in (-1, 1)]

    return side(outer) + side(inner)[::-1]


def ring(left: float, length: float, inner: float, outer: float) -> list[Point]:
    return steps((left, inner, left + length), (left, outer, left + length))


def rotor_face(design: Design) -> float:
    bearing = BEARINGS[design.bearing][1]
    return (
        design.chamber + design.seat - bearing - design.spacer - design.shims * SHIM - design.rotor
    )


def screw_tops(design: Design) -> float:
    return design.plate + SCREW_HEADS[design.screw][0] - GASKETS[design.gasket][0] - design.recess


def assembly(design: Design) -> list[Part]:
    return [*_fixed(design), *_turning(design), *_bearing(design)]


def _fixed(design: Design) -> list[Part]:
    floor, shoulder, wall = design.chamber, design.chamber + design.seat, design.bore / 2
    seat, end, joint = BEARINGS[design.bearing][0] / 2, shoulder + 10, -GASKETS[design.gasket][0]
    inside = joint - design.recess
    outside, head = inside - COVER_WALL, SCREW_HEADS[design.screw][0]
    housing = steps(
        (0, wall, floor, seat, shoulder, seat - 3, end),
        (0, FLANGE, 8, wall + 6, floor + 7, seat + 7, end),
    )
    cover = steps((outside, 18, inside, wall, joint), (outside, wall + 6, joint - 7, FLANGE, joint))
    return [
        Part("housing", housing, 1),
        Part("cover", cover, -1),
        Part("gasket", ring(joint, -joint, wall, FLANGE), fill="#222222"),
        Part("plate", ring(inside, design.plate, 18, wall - 2), 1),
        Part("shank", ring(inside + design.plate - 8, 8, SCREW_CIRCLE - 2, SCREW_CIRCLE + 2)),
        Part("screw", ring(inside + design.plate, head, SCREW_CIRCLE - 3.5, SCREW_CIRCLE + 3.5)),
    ]


def _turning(design: Design) -> list[Part]:
    face, shoulder = rotor_face(design), design.chamber + design.seat
    back, pocket, parked = face + design.rotor, face + 12, SHIMS - design.shims
    rotor = steps((face, 17, pocket, 10, back), (face, design.diameter / 2, back - 5, 17, back))
    places = [back + SHIM * i for i in range(design.shims)] + [
        pocket - SHIM * (i + 1) for i in range(parked)
    ]
    return [
        Part("rotor", rotor, -1),
        Part("spacer", ring(back + design.shims * SHIM, design.spacer, 10, 13), 1),
        *(Part("shim", ring(x, SHIM, 10, 14), fill="#c9c9c9") for x in places),
        Part("nut", ring(pocket - parked * SHIM - 7, 7, 10, 15.5), 1),
        Part(
            "shaft",
            steps(
                (face + 2, 0, shoulder + 26),
                (face + 2, 10, shoulder, 13, shoulder + 12, 10, shoulder + 26),
            ),
        ),
    ]


def _bearing(design: Design) -> list[Part]:
    diameter, width, _ = BEARINGS[design.bearing]
    left, outer = design.chamber + design.seat - width, diameter / 2
    return [
        Part("bearing", ring(left, width, 10, outer)),
        Part("race", ring(left, width, 10, 3.4 + 10), -1),
        Part("race", ring(left, width, outer - 3.4, outer), -1),
        Part("circlip", ring(left - 1.75, 1.75, outer - 2.5, outer + 1.2), fill="#222222"),
    ]
