"""The assembly drawing, the sheet of part details, and the sketch in the reference report."""

from dataclasses import replace
from random import Random

from PIL import Image

from pytest_mka.taskkit.paper import Paper, Point, arc
from pytest_mka.taskkit.pen import Pen
from recipes.rotor_clearance.case import ASSEMBLY, BEARINGS, RUNOUT, SHIMS, Design, Dimension
from recipes.rotor_clearance.drafting import View, arrowhead, sheet
from recipes.rotor_clearance.parts import (
    COVER_WALL,
    FLANGE,
    SCREW_CIRCLE,
    assembly,
    rotor_face,
    screw_tops,
)

RED = "#c0271d"


def assembly_drawing(design: Design) -> Paper:
    paper, parts = sheet("BLOWER HEAD: ASSEMBLY", ASSEMBLY, "A"), assembly(design)
    main = View(paper, (52, 106), 1.2)
    main.section(parts)
    _ball(main, design)
    _balloons(main, design)
    face = rotor_face(design)
    details = (
        ("A", (face - 3, SCREW_CIRCLE), (192, 42), 3),
        ("B", (face + 11, 12.5), (256, 42), 6),
        ("C", (face + design.rotor + 1, 12.5), (192, 118), 6),
    )
    for letter, focus, centre, scale in details:
        x, y = main.at(*focus)
        radius = 28 / scale * main.scale
        paper.shape(arc((x, y), radius), weight=0.35)
        paper.shape(
            arc((x + 0.7 * radius + 2, y - 0.7 * radius - 2), 2.4), fill="#ffffff", weight=0
        )
        paper.text(
            (x + 0.7 * radius + 2, y - 0.7 * radius - 0.7), letter, 11, bold=True, align="centre"
        )
        View(paper, centre, scale, focus).detail(parts, 28)
        paper.text((centre[0], centre[1] + 34), f"DETAIL {letter}", 10, bold=True, align="centre")
    View(paper, (256, 42), 6, details[1][1]).balloon((face + 11.75, 13.2), (279, 14), 9)
    View(paper, (192, 118), 6, details[2][1]).balloon(
        (face + design.rotor + 0.25, 13.2), (214, 89), 9
    )
    _parts_list(paper, design)
    paper.text((70, 198), "SECTION ON AXIS", 10, bold=True, align="centre")
    notes = [
        "NOTES",
        "1. FIT SHIMS, ITEM 9, AS DRAWN.",
        "2. COVER BOLTS AND ROTOR",
        "    VANES ARE NOT SHOWN.",
    ]
    paper.lines((135, 186), notes, 7.5)
    return paper


def _ball(view: View, design: Design) -> None:
    diameter, width, _ = BEARINGS[design.bearing]
    for side in (1, -1):
        centre = view.at(design.chamber + design.seat - width / 2, side * (diameter + 20) / 4)
        view.paper.shape(arc(centre, (diameter / 4 - 7.2) * view.scale), fill="#ffffff")


def _balloons(view: View, design: Design) -> None:
    face, shoulder, tops = rotor_face(design), design.chamber + design.seat, screw_tops(design)
    diameter, width, _ = BEARINGS[design.bearing]
    gasket, plate = (
        design.loop["gasket"].nominal,
        tops - design.loop["screw"].nominal - design.plate / 2,
    )
    marks: list[tuple[Point, Point]] = [
        ((20, design.bore / 2 + 3), (84, 22)),
        ((plate - 6, 48), (18, 34)),
        ((plate, -23), (16, 126)),
        ((face + 18, -36), (84, 184)),
        ((shoulder - width - 3, -11.5), (126, 170)),
        ((shoulder + 20, 4), (150, 78)),
        ((shoulder - 2, diameter / 2 - 1.5), (140, 58)),
        ((-gasket / 2, 58), (42, 17)),
        ((face + design.rotor + 0.25, -13), (108, 180)),
        ((tops - 1.4, -SCREW_CIRCLE), (16, 164)),
        ((face + 6, -13), (16, 114)),
        ((shoulder - width - 0.9, diameter / 2), (124, 42)),
    ]
    for item, (point, at) in enumerate(marks, 1):
        view.balloon(point, at, item)


def _parts_list(paper: Paper, design: Design) -> None:
    made = [
        (name, f"{ASSEMBLY[:-1]}1", 1)
        for name in ("HOUSING", "COVER", "WEAR PLATE", "ROTOR", "SPACER")
    ]
    rows = [
        ("PART", "REF", "QTY"),
        *made,
        ("SHAFT", f"{ASSEMBLY[:-1]}2", 1),
        ("BEARING", design.bearing, 1),
        ("GASKET", design.gasket, 1),
        ("SHIM", "SH-2050", SHIMS),
        ("SCREW", design.screw, 4),
        ("LOCK NUT", "LN-20", 1),
        ("CIRCLIP", f"CI-{BEARINGS[design.bearing][0]}", 1),
    ]
    for item, row in enumerate(rows):
        y = 105 + 6 * item
        for (x, width), words in zip(
            ((228, 10), (238, 25), (263, 18), (281, 9)), (item or "ITEM", *row), strict=True
        ):
            paper.box((x, y), (width, 6))
            paper.text((x + 1.3, y + 4.3), str(words), 8, bold=not item)


def details_sheet(
    printed: Design, revision: str, random: Random, spacer: float | None = None
) -> Paper:
    """`spacer` is a new length, which a pen writes over the printed one."""
    paper = sheet("BLOWER HEAD: PART DETAILS", f"{ASSEMBLY[:-1]}1", revision)
    _housing(_part_view(paper, printed, "housing", (22, 98), 0.95), printed)
    _cover(_part_view(paper, printed, "cover", (122, 98), 0.95), printed)
    _rotor(_part_view(paper, printed, "rotor", (172, 98), 0.95), printed)
    plate = _part_view(paper, printed, "plate", (250, 58), 0.7)
    plate.length((0, 46), (printed.plate, 46), 56, _callout(printed.loop["plate"]))
    sleeve = _part_view(paper, printed, "spacer", (238, 148), 1.2)
    x, y = sleeve.length((0, 13), (printed.spacer, 13), 21, _callout(printed.loop["spacer"]))
    titles = (
        ("1 HOUSING", 52, 184),
        ("2 COVER", 132, 184),
        ("4 ROTOR", 188, 168),
        ("3 WEAR PLATE", 252, 98),
        ("5 SPACER", 246, 172),
    )
    for title, across, down in titles:
        paper.text((across, down), f"ITEM {title}", 9.5, bold=True, align="centre")
        metal = "ALUMINIUM" if title[0] in "12" else "STEEL"
        paper.text((across, down + 4.2), metal, 8, align="centre")
    paper.text(
        (10, 200),
        "UNTOLERANCED DIMENSIONS TO DS-7, TABLE 1. SIZES AT 20 °C. HOLES AND FITS: SEE SHEET 2.",
        8,
    )
    if spacer:
        pen = Pen(paper, random)
        pen.strike((x - 0.5, y - 1), 1.6 * len(f"{printed.spacer:.2f}"))
        pen.write((x - 1, y - 4.5), f"{spacer:.2f}", 3.6)
        pen.write((x + 3, y + 8), f"ECN {random.randint(310, 389)}", 2.8)
        pen.write((x + 3, y + 13), "APPD R.K.", 2.8)
    return paper


def _part_view(paper: Paper, design: Design, name: str, at: Point, scale: float) -> View:
    """Draw one part alone, with x running from its left face."""
    part = next(part for part in assembly(design) if part.name == name)
    left = min(x for x, _ in part.outline)
    outline = [(x - left, r) for x, r in part.outline]
    view = View(paper, at, scale)
    for x, r in outline[len(outline) // 2 :]:
        paper.line(view.at(x, r), view.at(x, -r), weight=0.25)
    view.section([replace(part, outline=outline)])
    return view


def _housing(view: View, design: Design) -> None:
    floor, shoulder, wall = design.chamber, design.chamber + design.seat, design.bore / 2
    seat = BEARINGS[design.bearing][0] / 2
    view.length((0, FLANGE), (shoulder + 10, seat + 7), 80, f"{shoulder + 10:g}")
    view.length((0, FLANGE), (floor + 7, wall + 6), 71, f"{floor + 7:g} ±0.2")
    view.length((0, 34), (floor, 34), 34, _callout(design.loop["chamber"]))
    view.length((floor, -wall), (shoulder, -seat), -70, _callout(design.loop["seat"]))
    view.note((4, -wall), view.at(9, -36), f"Ø{design.bore} +0.10/0")


def _cover(view: View, design: Design) -> None:
    joint = COVER_WALL + design.recess
    view.length((0, design.bore / 2 + 6), (joint, FLANGE), 80, f"({joint:g})")
    view.length((joint - 7, FLANGE), (joint, FLANGE), 71, "7 ±0.2")
    view.length((COVER_WALL, 30), (joint, 30), 30, f"{design.recess:.1f}")


def _rotor(view: View, design: Design) -> None:
    tip = design.diameter / 2
    view.length((0, tip), (design.rotor, 17), 68, _callout(design.loop["rotor"]))
    view.length((0, tip), (design.rotor - 5, tip), 58, f"{design.rotor - 5:g} ±0.1")
    view.length((0, 4), (12, 4), 4, "12 ±0.1")
    view.note((4, -tip), view.at(8, -57), f"Ø{design.diameter} 0/-0.05")
    view.paper.text(view.at(8, -62), f"RUNOUT {RUNOUT} MAX", 8)


def _callout(size: Dimension) -> str:
    if size.upper == -size.lower:
        return f"{size.nominal:.2f} ±{size.upper:.2f}"
    upper, lower = (f"{limit:+.2f}" if limit else "0" for limit in (size.upper, size.lower))
    return f"{size.nominal:.2f} {upper}/{lower}"


def gap_sketch(design: Design) -> Image.Image:
    paper, face, tops = Paper((130, 62)), rotor_face(design), screw_tops(design)
    view = View(paper, (65, 31), 2.6, (face - 4, SCREW_CIRCLE))
    view.detail(assembly(design), 29)
    plate = tops - design.loop["screw"].nominal - design.plate / 2
    for point, at, words in (
        ((plate - 4, 41), (30, 10), "Cover"),
        ((plate, 29.5), (30, 57), "Wear plate"),
        ((tops - 1.4, 34), (100, 56), "Screw head"),
        ((face + 3, 41), (100, 10), "Rotor"),
    ):
        view.note(point, at, words)
    paper.shape(
        [
            view.at(x, SCREW_CIRCLE + r)
            for x, r in ((tops, -3.5), (face, -3.5), (face, 3.5), (tops, 3.5))
        ],
        fill=RED,
        weight=0,
    )
    paper.line(view.at(face, SCREW_CIRCLE), (99, 31), colour=RED, weight=0.35)
    arrowhead(paper, view.at(face, SCREW_CIRCLE), 1, RED)
    paper.text((100, 32), "Governing gap", 10, bold=True, colour=RED)
    return paper.image(150)
