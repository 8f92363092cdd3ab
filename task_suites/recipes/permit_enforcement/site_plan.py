"""The permit's site plan, as the inspector marked it up, and the decision on the variation."""

import math
from datetime import timedelta
from random import Random

from pytest_mka.taskkit.maps import north_arrow, scale_bar
from pytest_mka.taskkit.paper import Paper, Point, arc
from pytest_mka.taskkit.pen import BLUE, Pen
from recipes.permit_enforcement.case import (
    AUTHORITY,
    GULLIES,
    HEIGHT_LIMITS,
    OPERATOR,
    PERMIT,
    Case,
)

SCALE = 2.6  # Millimetres to the metre.
BANK = 205
GULLY_SPOTS = dict(zip(GULLIES, ((92, 84), (122, 122)), strict=True))
DRAIN = "#8a4b1f"


def site_plan(case: Case, random: Random) -> Paper:
    paper = Paper((297, 210))
    paper.box((7, 7), (283, 196), weight=0.5)
    _brook(paper)
    _yard(paper)
    _drains(paper, case)
    paper.text((236, 174), OPERATOR, 10, bold=True)
    paper.lines(
        (236, 180),
        [
            f"Permit {PERMIT}, schedule 2",
            "Site layout and drainage",
            "Not reproduced to a stated scale",
        ],
        8.5,
    )
    paper.line((236, 60), (246, 60), weight=0.6, colour=DRAIN)
    paper.text((249, 61), "Drain, with flow", 8.5)
    paper.box((239, 65), (4, 4), fill="#444444")
    paper.text((249, 68), "Gully", 8.5)
    paper.box((236, 73), (10, 1.8), weight=0.15, fill="#bbbbbb")
    paper.text((249, 75), "Block wall", 8.5)
    north_arrow(paper, (272, 20))
    scale_bar(paper, (20, 192), 20, SCALE, 4)
    _mark_up(paper, case, random)
    return paper


def _brook(paper: Paper) -> None:
    water = [(BANK + 8 + 1.5 * math.sin(y / 13), y) for y in range(12, 199, 3)]
    paper.shape(water + [(x + 9, y) for x, y in reversed(water)], fill="#c4dbe8", weight=0.15)
    paper.line((BANK, 12), (BANK, 198), weight=0.45)
    for y in range(13, 198, 3):
        paper.line((BANK, y), (BANK + (4.5 if y % 2 else 2.5), y), weight=0.15)
    paper.text((BANK - 2, 16), "Top of bank", 8.5, align="right")
    paper.text((226, 44), "Sedge Brook", 9.5, colour="#2f6690")


def _yard(paper: Paper) -> None:
    paper.line(
        (20, 100), (20, 22), (BANK - 4, 22), (BANK - 4, 178), (20, 178), (20, 120), weight=0.6
    )
    paper.text((130, 20), "Boundary fence", 8.5)
    paper.text((22, 111), "Gate", 8.5)
    areas = (
        ("Office", (26, 28), (26, 16)),
        ("Rubble bay", (76, 26), (46, 34)),
        ("Drum bund", (140, 28), (12, 9)),
        ("Skip stand", (112, 158), (36, 14)),
        ("Picking shed", (66, 146), (36, 27)),
    )
    for name, (x, y), size in areas:
        paper.box((x, y), size, weight=0.35, fill="#ececec")
        paper.text((x + 1.5, y + 5) if size[0] > 20 else (x + 14, y + 5), name, 8.5)


def _drains(paper: Paper, case: Case) -> None:
    for name, (x, y) in GULLY_SPOTS.items():
        if name == case.brook_gully:
            route = [(x, y), (x + 30, y), (x + 44, 140), (BANK + 8, 140)]
        else:
            route = [(x, y), (x - 24, y), (48, 134), (48, 142)]
        paper.line(*route, weight=0.6, colour=DRAIN)
        way = 1 if name == case.brook_gully else -1
        paper.shape(
            [(x + 17 * way, y), (x + 13 * way, y - 1.4), (x + 13 * way, y + 1.4)],
            fill=DRAIN,
            weight=0,
        )
        paper.box((x - 2, y - 2), (4, 4), fill="#444444")
        paper.box((x - 12, y - 11), (24, 1.8), weight=0.15, fill="#bbbbbb")
        paper.text((x, y - 4), name, 9.5, bold=True, align="centre")
    paper.line((48, 148), (48, 160), (10, 160), weight=0.6, colour=DRAIN)
    paper.box((43, 142), (10, 6), weight=0.35)
    paper.text((41.5, 146), "Interceptor", 8.5, align="right")
    paper.text((22, 158), "To foul sewer", 8.5)
    paper.text((BANK - 6, 138), "Outfall", 8.5, align="right")


def _mark_up(paper: Paper, case: Case, random: Random) -> None:
    pen, y = Pen(paper, random), random.uniform(72, 100)
    x = BANK - case.tyre_distance * SCALE - 11
    heap = [(u + random.gauss(0, 0.12), y + 1.3 * (v - y)) for u, v in arc((x, y), 11)]
    paper.shape(heap, weight=0.5, colour=BLUE)
    pen.write((x - 7.5, y - 1), "WASTE", 3.4)
    pen.write((x - 7.5, y + 5), "TYRES", 3.4)
    for gully, spot in GULLY_SPOTS.items():
        _viewpoint(paper, pen, spot, case.photos[gully])
    for line, words in enumerate(
        ("MARKED ON SITE", f"{case.inspected:%d %b %Y}", "TYRES PLOTTED", "BY TAPE. D.M.")
    ):
        pen.write((236, 100 + 7 * line), words, 3.5)


def _viewpoint(paper: Paper, pen: Pen, subject: Point, number: int) -> None:
    x, y = subject
    paper.line((x, y + 11), (x, y + 4), weight=0.4, colour=BLUE)
    paper.line((x - 1.5, y + 6), (x, y + 4), (x + 1.5, y + 6), weight=0.4, colour=BLUE)
    pen.write((x - 10, y + 16), f"PHOTO {number}", 3.4)


def variation_decision(case: Case, random: Random) -> Paper:
    paper = Paper((180, 125))
    pen = Pen(paper, random)
    paper.text((12, 16), AUTHORITY, 13, bold=True)
    paper.text((12, 24), "Form V2: decision on an application to vary a permit", 10.5)
    paper.line((12, 28), (168, 28), weight=0.4)
    old, new = HEIGHT_LIMITS.values()
    request = f"Change sought: in condition 4.1, replace {old} m with {new} m."
    paper.lines((12, 37), [f"Permit: {PERMIT}", f"Operator: {OPERATOR}", request], 10.5)
    for y, granted, words in (
        (62, True, "Granted, with effect from the date below"),
        (73, False, "Refused: the condition stands"),
    ):
        paper.box((12, y), (5, 5), weight=0.3)
        paper.text((23, y + 4), words, 10.5)
        if granted == case.granted:
            pen.tick((14.3, y + 2.5))
    for x, label, entry in (
        (12, "Permitting officer", "J.T."),
        (100, "Date", f"{case.inspected - timedelta(days=96):%d %b %Y}"),
    ):
        paper.line((x, 101), (x + 62, 101))
        paper.text((x, 106), label, 9)
        pen.write((x + 4, 99), entry, 4.2)
    return paper
