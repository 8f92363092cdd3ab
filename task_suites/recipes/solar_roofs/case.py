"""The facts of one variant and what follows from them."""

from dataclasses import dataclass
from itertools import pairwise, product
from random import Random

import numpy as np

from pytest_mka.taskkit.paper import Point
from pytest_mka.taskkit.photo import Pixels, clouds
from recipes.solar_roofs import rasters
from recipes.solar_roofs.town import LANDMARKS, TILE, Building, Town

COUNCIL = "Wendlebrook Borough Council"
PROJECT = "SR-26-08"
WARDS = ("Ferrygate", "Kilnside", "Osiermead", "Tannery")
USES = (
    "Library",
    "Primary School",
    "Leisure Centre",
    "Works Depot",
    "Day Centre",
    "Youth Centre",
    "Market Hall",
)
CORNERS = ((1, 1), (-1, 1), (1, -1), (-1, -1))

HEIGHT_LIMIT = 12.0
LEAST_IRRADIATION = 900
ROOFLIGHT_AREA = 15
KWP_PER_M2 = 0.15
HERITAGE_CAP = 50
PERFORMANCE_RATIO = 0.82
TOLERANCE = 0.025  # A share of an area, a capacity or a yield.
HEIGHT_TOLERANCE = 0.3


@dataclass(frozen=True)
class Roof:
    """`role` is clear, heritage, tall, panels, leased or private."""

    role: str
    code: str
    name: str
    footprint: str
    building: Building
    outline: list[Point]
    sunny_area: int
    irradiation: float

    @property
    def label(self) -> str:
        return f"{self.name} ({self.code})"

    @property
    def usable_area(self) -> int:
        return self.sunny_area - ROOFLIGHT_AREA * self.building.rooflights

    @property
    def uncapped_kwp(self) -> float:
        return self.usable_area * KWP_PER_M2

    @property
    def kwp(self) -> float:
        return (
            min(self.uncapped_kwp, HERITAGE_CAP) if self.role == "heritage" else self.uncapped_kwp
        )

    @property
    def mwh(self) -> float:
        return self.kwp * self.irradiation * PERFORMANCE_RATIO / 1000


@dataclass(frozen=True)
class Case:
    wards: list[str]  # In the order of CORNERS: where each has the river and the railway.
    ward: str
    town: Town
    roofs: list[Roof]
    height: Pixels
    irradiation: Pixels
    grant_margin: float

    def roof(self, role: str) -> Roof:
        return next(roof for roof in self.roofs if roof.role == role)

    @property
    def assets(self) -> list[Roof]:
        return sorted((r for r in self.roofs if r.role != "private"), key=lambda roof: roof.code)

    @property
    def ranking(self) -> list[Roof]:
        eligible = (roof for roof in self.roofs if roof.role in ("clear", "heritage"))
        return sorted(eligible, key=lambda roof: -roof.mwh)

    @property
    def combined_mwh(self) -> float:
        return sum(roof.mwh for roof in self.ranking[:2])

    @property
    def grant_mwh(self) -> int:
        return 5 * round(self.combined_mwh * (1 + self.grant_margin) / 5)

    @property
    def qualifies(self) -> bool:
        return self.combined_mwh >= self.grant_mwh

    @property
    def bearings(self) -> str:
        east, north = CORNERS[self.wards.index(self.ward)]
        river, railway = "east" if east > 0 else "west", "north" if north > 0 else "south"
        return f"the river lies to the {river} and the railway to the {railway}"


def asset_code(ward: str, use: str) -> str:
    return f"A{101 + 10 * WARDS.index(ward) + USES.index(use)}"


def invent(seed: int) -> Case:
    random = Random(f"solar {seed}")
    margin = random.choice((-1, 1)) * random.uniform(0.055, 0.075)
    while True:
        case = _draw(random, margin)
        if all(a.mwh > b.mwh * (1 + 3 * TOLERANCE) for a, b in pairwise(case.ranking)):
            return case


def _draw(random: Random, margin: float) -> Case:
    wards, ward = random.sample(WARDS, 4), random.choice(WARDS)
    buildings = _buildings(random)
    town = Town([b for _, b in buildings], *CORNERS[wards.index(ward)], seed=random.random())
    height = rasters.heights(town)
    open_sky = 1045 + 14 * clouds(TILE, random, 60, octaves=2)
    irradiation = np.round(open_sky * (0.4 + 0.6 * rasters.sunlit_share(height)))
    uses, numbers = [*random.sample(USES, 7), ""], random.sample(range(11, 19), 8)
    roofs = []
    for (role, building), use, number in zip(buildings, uses, numbers, strict=True):
        outline = town.roofs[building]
        cells = irradiation[rasters.burn([(outline, 1)]) > 0]
        sunny = cells[cells >= LEAST_IRRADIATION]
        code, name = use and asset_code(ward, use), f"{ward} {use}"
        roofs.append(
            Roof(role, code, name, f"F{number}", building, outline, sunny.size, float(sunny.mean()))
        )
    return Case(wards, ward, town, roofs, height, irradiation, margin)


def _buildings(random: Random) -> list[tuple[str, Building]]:
    # The heritage block adjoins the private one, where the conservation area began.
    column, row = random.randrange(4), random.randrange(2)
    others = [place for place in product(range(4), range(2)) if place[0] != column]
    places = [(column, row), *random.sample(others, 6), (column, 1 - row)]
    roles = ("heritage", "tall", "panels", "leased", "clear", "clear", "clear", "private")
    looks = random.sample(list(product(LANDMARKS, (False, True))), 8)
    heights = {"tall": (128, 138), "leased": (60, 90)}
    buildings = []
    for role, place, look in zip(roles, places, looks, strict=True):
        # The roofs that cannot be used in full are the largest, so that missing a limit matters.
        size = (
            (random.randint(27, 41), random.randint(20, 25))
            if role == "clear"
            else (random.randint(43, 47), random.randint(26, 27))
        )
        building = Building(
            *place,
            *look,
            size=size,
            height=random.randint(*heights.get(role, (55, 112))) / 10,
            rooflights=0 if role == "panels" else random.randint(2, 7),
            has_panels=role == "panels",
            trees=random.randint(1, 3) if role == "clear" else random.randint(0, 1),
        )
        buildings.append((role, building))
    return buildings
