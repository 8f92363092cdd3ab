"""The circuit diagram: scanned for the input, and redrawn with the fitted values for the slides."""

import math
from pathlib import Path
from random import Random

from PIL import Image

from pytest_mka.taskkit.diagram import caption
from pytest_mka.taskkit.paper import Paper, Point, arc
from pytest_mka.taskkit.scan import scan_to_pdf
from recipes.circuit_lecture.case import MODULE, SCHOOL, Case, ohms

WIRE, AXIS, TEXT = 0.4, 88, 11
# Parts of the sheet, as left, top, right and bottom.
VIEWS = {"whole": (10, 40, 284, 132), "first": (10, 46, 110, 118), "second": (150, 40, 284, 132)}


def write_schematic(case: Case, random: Random, path: Path) -> None:
    paper = _circuit(case, "S.O.T.", "S.O.T.")
    paper.box((8, 8), (281, 194), weight=0.6)
    notes = ["NOTES", "1. U1 and U2 are type HX741.", "2. S.O.T.: selected on test. See the board."]
    paper.lines((14, 176), [*notes, "3. Resistors are 5%, 1 W."], 10)
    rows = (SCHOOL, f"{MODULE}: demonstration board", "Drawing DB-7   Rev 3   11 Jan 2027")
    for index, words in enumerate(rows):
        paper.box((169, 172 + 10 * index), (120, 10), weight=0.35)
        paper.text((172, 178.5 + 10 * index), words, 11, bold=index == 0)
    scan_to_pdf([paper], random, path)


def views(case: Case) -> dict[str, Image.Image]:
    sheet = _circuit(case, ohms(case.r2), ohms(case.r5)).image(dpi=127)
    return {
        name: sheet.crop((5 * left, 5 * top, 5 * right, 5 * bottom))
        for name, (left, top, right, bottom) in VIEWS.items()
    }


def _circuit(case: Case, r2: str, r5: str) -> Paper:
    paper = Paper((297, 210))
    minus, plus = _amplifier(paper, case, (72, AXIS), "U1", f"R1\n{ohms(case.r1)}", f"R2\n{r2}")
    driven, grounded = (minus, plus) if case.inverting else (plus, minus)
    paper.line((20, driven[1]), driven, weight=WIRE)
    _terminal(paper, (20, driven[1]), "IN")
    _ground(paper, grounded)
    resistor, capacitor = f"R3\n{ohms(case.r3)}", f"C1\n{case.nanofarads} nF"
    series, shunt = (resistor, capacitor) if case.low_pass else (capacitor, resistor)
    _part(paper, (102, AXIS), (140, AXIS), series)
    _shunt(paper, 140, AXIS, shunt)
    minus, plus = _amplifier(
        paper, case, (198, AXIS - 6), "U2", f"R4\n{ohms(case.r4)}", f"R5\n{r5}"
    )
    paper.line((140, AXIS), plus, weight=WIRE)
    _ground(paper, minus)
    paper.line((228, AXIS - 6), (272, AXIS - 6), weight=WIRE)
    _shunt(paper, 248, AXIS - 6, f"RL\n{ohms(case.load)}")
    _terminal(paper, (272, AXIS - 6), "OUT")
    return paper


def _amplifier(
    paper: Paper, case: Case, at: Point, name: str, gain_resistor: str, feedback: str
) -> tuple[Point, Point]:
    """Return the free end of the gain resistor, and the non-inverting input."""
    x, y = at
    paper.shape([(x, y - 12), (x + 22, y), (x, y + 12)], weight=WIRE)
    for side, sign, rail in ((-1, "–", "+"), (1, "+", "–")):
        paper.line((x - 8, y + 6 * side), (x, y + 6 * side), weight=WIRE)
        caption(paper, (x + 3, y + 6 * side), sign, 13)
        paper.line((x + 11, y + 6 * side), (x + 11, y + 12 * side), weight=WIRE)
        caption(paper, (x + 11, y + 15 * side), f"{rail}{case.supply} V", 10)
    caption(paper, (x + 10, y), name, TEXT)
    _part(paper, (x - 38, y - 6), (x - 8, y - 6), gain_resistor)
    _part(paper, (x - 8, y - 26), (x + 30, y - 26), feedback)
    paper.line((x - 8, y - 6), (x - 8, y - 26), weight=WIRE)
    paper.line((x + 22, y), (x + 30, y), (x + 30, y - 26), weight=WIRE)
    _joint(paper, (x - 8, y - 6))
    _joint(paper, (x + 30, y))
    return (x - 38, y - 6), (x - 8, y + 6)


def _part(paper: Paper, start: Point, end: Point, label: str) -> None:
    """A capacitor if its label says so, or else a resistor."""
    half, upright = math.dist(start, end) / 2, start[0] == end[0]
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    strokes: list[list[Point]]
    if label.startswith("C"):
        body, strokes = 1.2, [[(side, -4.0), (side, 4.0)] for side in (-1.2, 1.2)]
    else:
        body, strokes = 7, [[(-7, -2.5), (7, -2.5), (7, 2.5), (-7, 2.5), (-7, -2.5)]]
    strokes += [[(-half, 0), (-body, 0)], [(body, 0), (half, 0)]]
    for stroke in strokes:
        points = [(x + v, y + u) if upright else (x + u, y + v) for u, v in stroke]
        paper.line(*points, weight=WIRE)
    caption(paper, (x - 13, y) if upright else (x, y - 9.5), label, TEXT)


def _shunt(paper: Paper, x: float, y: float, label: str) -> None:
    _part(paper, (x, y), (x, y + 30), label)
    _joint(paper, (x, y))
    _ground(paper, (x, y + 30))


def _ground(paper: Paper, at: Point) -> None:
    x, y = at
    paper.line(at, (x, y + 4), weight=WIRE)
    for drop, half in ((4, 3.2), (5.2, 2), (6.4, 0.8)):
        paper.line((x - half, y + drop), (x + half, y + drop), weight=WIRE)


def _joint(paper: Paper, at: Point) -> None:
    paper.shape(arc(at, 0.8), fill="#161616")


def _terminal(paper: Paper, at: Point, name: str) -> None:
    paper.shape(arc(at, 1.4), weight=WIRE, fill="#ffffff")
    caption(paper, (at[0], at[1] - 5), name, TEXT)
