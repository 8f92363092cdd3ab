"""The applicant's papers: two revisions of the plan, a door schedule and the application form."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from pytest_mka.taskkit.paper import A3_LANDSCAPE, INK, Paper, arc
from pytest_mka.taskkit.pen import Pen
from pytest_mka.taskkit.scan import scan_to_jpeg, scan_to_pdf
from recipes.floor_plan_review import layout
from recipes.floor_plan_review.case import (
    APPLICATION,
    ARCHITECT,
    AUTHORITY,
    PROJECT,
    Case,
)
from recipes.floor_plan_review.layout import FINAL_EXITS, Design
from recipes.floor_plan_review.plan import WALL, Plan, call_point, extinguisher

REVISIONS = {
    "A": ("12.06.26", "First issue"),
    "B": ("24.07.26", "Client comments"),
    "C": ("04.09.26", "Hall and riser revised"),
    "D": ("02.10.26", "Hall and riser revised again"),
}
NOTES = (
    "1. Single storey; level floor throughout.",
    "2. Walls are drawn to finished faces.",
    "3. For door sizes see schedule A-601.",
    "4. All windows are fixed lights.",
    "5. Furniture shows the intended use.",
    "6. This is a reduced print. Take",
    "    measurements from the scale bar.",
    "7. Fire symbols are not to scale.",
)
PANEL = 340


def write_plans(case: Case, random: Random, paths: Sequence[Path]) -> None:
    """Only the title blocks tell which of the two files is current."""
    designs = random.sample([case.design, case.superseded], 2)
    for design, path in zip(designs, paths, strict=True):
        scan_to_pdf([_plan_sheet(design, scale=random.uniform(10.4, 11.0))], random, path)


def write_door_schedule(design: Design, path: Path) -> None:
    paper = Paper((210, 135))
    paper.box((6, 6), (198, 123), weight=0.5)
    paper.text((12, 17), "DOOR SCHEDULE", 14, bold=True)
    paper.text((198, 17), f"A-601   Rev {design.revision}", 11, bold=True, align="right")
    paper.text((12, 23), f"{PROJECT}  |  {ARCHITECT}  |  {REVISIONS[design.revision][0]}", 9)
    rows = [("Mark", "Location", "Type", "Clear width (mm)", "Height (mm)", "Fire rating")]
    for door in layout.doors(design):
        kind, rating = (
            ("Glazed aluminium", "-") if door.mark in FINAL_EXITS else ("Flush timber", "30 min")
        )
        rows.append((door.mark, door.serves, kind, str(door.width_mm), "2040", rating))
    for index, row in enumerate(rows):
        x, y = 12, 29 + index * 8
        for text, width in zip(row, (18, 40, 40, 35, 28, 25), strict=True):
            paper.box((x, y), (width, 8), fill=None if index else "#e2e2e2")
            paper.text((x + 2, y + 5.3), text, 9.5, bold=index == 0)
            x += width
    paper.text((12, 124), "All doors are single leaf. For the direction of opening see A-101.", 8.5)
    paper.image(dpi=150).convert("L").save(path, optimize=True)


def write_application(case: Case, random: Random, path: Path) -> None:
    paper = Paper((210, 210))
    pen = Pen(paper, random)
    paper.text((18, 22), AUTHORITY.upper(), 14, bold=True)
    paper.text((18, 29), "Form BC1: application for approval of plans", 11)
    paper.line((18, 33), (192, 33), weight=0.6)
    entries = {
        "1. Application number": APPLICATION,
        "2. Building": PROJECT,
        "3. Agent": ARCHITECT,
        "4. Work proposed": "New single storey building",
    }
    for index, (label, entry) in enumerate(entries.items()):
        y = 47 + index * 13
        paper.text((18, y), label)
        paper.box((64, y - 6.5), (128, 10))
        pen.write((68, y + 0.5), entry, 3.6)
    paper.text((18, 106), "5. Fire precautions (tick one box in each row)", bold=True)
    precautions = {
        "Automatic fire detection and alarm": True,
        "Automatic sprinklers throughout": case.sprinklered,
        "Emergency lighting to escape routes": True,
        "Dry rising main": False,
    }
    for index, (label, provided) in enumerate(precautions.items()):
        y = 118 + index * 11
        paper.text((24, y), label)
        for x, caption in ((130, "Yes"), (160, "No")):
            paper.box((x, y - 4), (5, 5))
            paper.text((x + 7.5, y), caption)
        pen.tick((132.5 if provided else 162.5, y - 1.5))
    paper.text((18, 170), "I confirm that these particulars describe the work proposed.")
    paper.text((18, 186), "Initials of agent")
    paper.text((110, 186), "Date")
    pen.write((50, 186), "K.O.", 5)
    pen.write((124, 186), "9/10/26", 4.5)
    path.write_bytes(scan_to_jpeg(paper, random))


def _plan_sheet(design: Design, scale: float) -> Paper:
    paper = Paper(A3_LANDSCAPE)
    paper.box((10, 10), (400, 277), weight=0.6)
    paper.line((PANEL, 10), (PANEL, 287), weight=0.4)
    plan = Plan(paper, (44, 52), scale)
    plan.draw(design)
    paper.text((40, 248), "GROUND FLOOR PLAN", 14, bold=True)
    plan.scale_bar((40, 262))
    paper.shape(arc((312, 258), 8))
    paper.shape([(312, 250), (315, 264), (312, 261), (309, 264)], fill=INK)
    paper.text((312, 247), "N", 11, bold=True, align="centre")
    paper.text((PANEL + 4, 19), "NOTES", 9, bold=True)
    paper.lines((PANEL + 4, 26), NOTES, 8.5)
    _legend(paper, top=72)
    _title_block(paper, design.revision)
    return paper


def _legend(paper: Paper, top: float) -> None:
    x = PANEL + 4
    paper.text((x, top), "LEGEND", 9, bold=True)
    paper.box((x, top + 6), (12, 3), fill=WALL)
    paper.box((x, top + 16), (12, 3))
    paper.line((x, top + 17.5), (x + 12, top + 17.5), weight=0.35)
    paper.box((x, top + 25), (12, 5), weight=0.7)
    paper.line((x, top + 25), (x + 12, top + 30))
    paper.line((x, top + 30), (x + 12, top + 25))
    paper.line((x + 2, top + 41), (x + 2, top + 34), weight=0.5)
    paper.line(*arc((x + 2, top + 41), 7, -90, 0))
    call_point(paper, (x + 6, top + 47.5))
    extinguisher(paper, (x + 6, top + 57.5))
    captions = ["Wall", "Window", "Services riser, full height", "Door leaf and swing"]
    captions += ["Fire alarm call point", "Fire extinguisher"]
    for index, caption in enumerate(captions):
        paper.text((x + 16, top + 8.6 + index * 10), caption, 8.5)


def _title_block(paper: Paper, revision: str) -> None:
    x = PANEL + 4
    paper.line((PANEL, 165), (410, 165), weight=0.4)
    paper.text((x, 172), "REVISIONS", 9, bold=True)
    history = [f"{key}   {day}   {why}" for key, (day, why) in REVISIONS.items() if key <= revision]
    paper.lines((x, 179), history, 8.5)
    fields = {
        "Architect": ARCHITECT,
        "Project": PROJECT,
        "Title": "Ground floor plan",
        "Status": "For building control approval",
        "Date / drawn / scale": f"{REVISIONS[revision][0]} / K.O. / see bar",
        "Drawing and revision": f"A-101   Rev {revision}",
    }
    for index, (label, value) in enumerate(fields.items()):
        y = 203 + index * 14
        paper.line((PANEL, y), (410, y), weight=0.3)
        paper.text((x, y + 4.5), label.upper(), 6.5)
        paper.text((x, y + 10.5), value, 10, bold=True)
