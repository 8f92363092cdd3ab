"""The ward map, the marked-up conservation plan, and the map in the reference report."""

import math
from collections.abc import Sequence
from random import Random

from PIL import Image

from pytest_mka.taskkit.maps import north_arrow, scale_bar
from pytest_mka.taskkit.paper import Paper, Point
from pytest_mka.taskkit.pen import BLUE, Pen
from recipes.solar_roofs.case import CORNERS, COUNCIL, Case
from recipes.solar_roofs.town import TILE, box

BASE_MAP = {
    "block": "#f1efe8",
    "water": "#c4dbe8",
    "house": "#c9c6bf",
    "roof": "#aeaaa2",
    "railway": "#dcdcdc",
    "rail": "#555555",
}
RANKED, EXCLUDED, HERITAGE = "#3f9b54", "#d9776b", "#7a3e9d"


def ward_map(case: Case, random: Random) -> Image.Image:
    paper = Paper((260, 190))
    phase = random.uniform(0, 6)
    river = [
        (120 + 9 * math.sin((y - 100) / 22) + 3 * math.sin(y / 9 + phase), y)
        for y in range(22, 179, 2)
    ]
    tints = random.sample(("#f6e7c8", "#dfeccf", "#f1dcdc", "#e3e0f0"), 4)
    for ward, tint, (east, north) in zip(case.wards, tints, CORNERS, strict=True):
        bank = [(x, y) for x, y in river if (y - 100) * north >= 0][::north]
        far = [
            (120 - east * (u + random.uniform(-5, 5)), 100 + north * v)
            for u, v in ((55, 78), (92, 66), (104, 34), (100, 0))
        ]
        paper.shape([*bank, *far], fill=tint, colour="#8a5a8a", weight=0.5)
        _streets(paper, random, east, north)
        paper.text((120 - east * 55, 102 + north * 60), ward.upper(), 13, bold=True, align="centre")
    paper.line(*river, weight=3, colour="#7fb2d3")
    paper.line((12, 100), (228, 100), weight=1.3)
    for x in range(14, 226, 8):
        paper.line((x, 100), (x + 4, 100), weight=0.7, colour="#ffffff")
    paper.text((10, 13), f"{COUNCIL}: wards", 15, bold=True)
    paper.text((river[0][0] + 4, 21), "River Wendle", 9, colour="#2f6690")
    paper.text((229, 101), "Railway", 9)
    paper.text((10, 186), "Main streets only. Wards meet at the river and the railway.", 8)
    north_arrow(paper, (245, 22))
    scale_bar(paper, (195, 182), 400, 0.125, 4)
    return paper.image(130)


def _streets(paper: Paper, random: Random, east: int, north: int) -> None:
    for across in range(18, 90, 12):
        line = [(across, 4), (across + random.uniform(-2, 2), random.uniform(38, 52))]
        paper.line(
            *((120 - east * u, 100 + north * v) for u, v in line), weight=0.7, colour="#ffffff"
        )
    for down in (4, 15, 26, 37):
        line = [(18, down), (random.uniform(80, 93), down + random.uniform(0, 2))]
        paper.line(
            *((120 - east * u, 100 + north * v) for u, v in line), weight=0.7, colour="#ffffff"
        )


class Sheet(Paper):
    """A base map of the tile, `scale` millimetres to the metre, with its top left at `corner`."""

    def __init__(self, case: Case, size: Point, corner: Point, scale: float) -> None:
        super().__init__(size)
        self._corner, self._scale = corner, scale
        for shape in case.town.shapes:
            if fill := BASE_MAP.get(shape.kind):
                self.shape(self.place(shape.outline), fill=fill, colour="#777777", weight=0.12)
        (left, top), width, depth = corner, TILE[0] * scale, TILE[1] * scale
        # White margins crop the streets that run off the tile.
        for margin in (
            (0, 0, left, size[1]),
            (0, 0, size[0], top),
            (left + width, 0, *size),
            (0, top + depth, *size),
        ):
            self.shape(box(*margin), fill="#ffffff", weight=0)
        self.box(corner, (width, depth), weight=0.35)

    def place(self, outline: Sequence[Point]) -> list[Point]:
        (left, top), scale = self._corner, self._scale
        return [
            (left + (x + TILE[0] / 2) * scale, top + (TILE[1] / 2 - y) * scale) for x, y in outline
        ]


def conservation_plan(case: Case, random: Random) -> Paper:
    sheet = Sheet(case, (297, 210), (12, 24), 0.72)
    pen = Pen(sheet, random)
    sheet.text((12, 17), "Old Wharf Conservation Area: boundary plan", 14, bold=True)
    sheet.shape(
        sheet.place(case.town.around(case.roof("private").building, 3)), weight=1.1, colour=HERITAGE
    )
    sheet.line((234, 50), (244, 50), weight=1.1, colour=HERITAGE)
    sheet.text((247, 51), "Designated in 1988", 9)
    sheet.lines(
        (234, 60),
        ["Office copy. Later proposals", "are entered in ink, with the", "committee's decision."],
    )
    notes = [(case.roof("heritage"), "ADOPTED"), (case.ranking[0], "REFUSED")]
    random.shuffle(notes)
    for index, (roof, decision) in enumerate(notes):
        corners = sheet.place(case.town.around(roof.building, 1))
        ring = [
            (
                a[0] + (b[0] - a[0]) * step / 6 + random.gauss(0, 0.25),
                a[1] + (b[1] - a[1]) * step / 6 + random.gauss(0, 0.25),
            )
            for a, b in zip(corners, [*corners[1:], corners[0]], strict=True)
            for step in range(6)
        ]
        sheet.shape(ring, weight=0.7, colour=BLUE)
        letter, y = "AB"[index], 88 + 28 * index
        pen.write((corners[0][0] + 3, corners[0][1] - 3), letter, 8)
        for line, words in enumerate(
            (f"EXTENSION {letter}", decision, f"{random.randint(2, 27)}/{4 + 5 * index}/2025")
        ):
            pen.write((234, y + 6.5 * line), words, 3.8)
    sheet.lines((234, 172), [COUNCIL, "Planning Policy, plan CA/7"], 8)
    north_arrow(sheet, (280, 26))
    scale_bar(sheet, (12, 191), 100, 0.72, 5)
    return sheet


def results_map(case: Case, furnished: bool) -> Image.Image:
    sheet = Sheet(case, (170, 140), (2.5, 2), 0.55)
    for role in ("private", "heritage"):
        sheet.shape(
            sheet.place(case.town.around(case.roof(role).building, 4)), weight=0.7, colour=HERITAGE
        )
    for roof in case.assets:
        outline, ranked = sheet.place(roof.outline), roof in case.ranking
        sheet.shape(outline, fill=RANKED if ranked else EXCLUDED)
        label = f"{case.ranking.index(roof) + 1}: {roof.code}" if ranked else roof.code
        at = ((outline[0][0] + outline[1][0]) / 2, (outline[0][1] + outline[1][1]) / 2 - 2.2)
        sheet.text(
            at, label, 8.5, bold=True, align="centre", colour="#ffffff" if ranked else "#161616"
        )
    if furnished:
        for x, colour, words in ((3, RANKED, "Rank: asset"), (31, EXCLUDED, "Excluded")):
            sheet.box((x, 129), (5, 4), fill=colour)
            sheet.text((x + 6.5, 132), words, 8)
        sheet.shape(box(55, 129, 5, 4), weight=0.7, colour=HERITAGE)
        sheet.text((62, 132), "Conservation area", 8)
        scale_bar(sheet, (96, 129), 100, 0.55, 5)
        north_arrow(sheet, (164, 128))
    return sheet.image(150)
