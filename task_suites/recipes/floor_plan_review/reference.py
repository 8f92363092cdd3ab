"""The reviewer's report, with its marked-up plan, and the reply that goes with it."""

from dataclasses import dataclass
from pathlib import Path

from PIL import Image
from taskkit.document import Document
from taskkit.paper import Paper, Point

from recipes.floor_plan_review import layout
from recipes.floor_plan_review.case import (
    APPLICATION,
    ARCHITECT,
    AREA_PER_PERSON,
    AUTHORITY,
    HALL_DEPTH,
    MINIMUM_CORRIDOR_MM,
    MINIMUM_DOOR_MM,
    PROJECT,
    SINGLE_EXIT_LOAD,
    Case,
)
from recipes.floor_plan_review.plan import Plan

COLOURS = {True: "#17693a", False: "#c01818"}


@dataclass(frozen=True)
class Finding:
    subject: str
    required: str
    found: str
    remedy: str


def findings(case: Case) -> dict[str, Finding]:
    design = case.design
    inward, narrow = design.inward_exit, design.narrow_door
    return {
        "4.2": Finding(
            "Exits from rooms",
            f"Two exits where the load exceeds {SINGLE_EXIT_LOAD}",
            f"Hall: {design.hall_length} × {HALL_DEPTH} m = {design.hall_area} m². With tables and "
            f"chairs, at {AREA_PER_PERSON} m² each, the load is {design.occupant_load}. It has one "
            "door, D03. Every other room holds fewer than 40.",
            "Give the hall a second exit remote from D03, or reduce its area.",
        ),
        "4.3": Finding(
            "Corridor width",
            f"At least {MINIMUM_CORRIDOR_MM} mm",
            f"{design.corridor_mm} mm beside the services riser; 1800 mm elsewhere.",
            f"Move or reduce the riser to leave at least {MINIMUM_CORRIDOR_MM} mm clear.",
        ),
        "4.4": Finding(
            "Dead ends",
            f"At most {case.dead_end_limit} m",
            f"{design.dead_end} m from the east end wall to the lobby. Form BC1 declares "
            f"{'sprinklers throughout' if case.sprinklered else 'no sprinklers'}.",
            "Add an exit at the east end of the corridor, shorten the dead end to "
            f"{case.dead_end_limit} m, or install sprinklers throughout.",
        ),
        "4.5": Finding(
            "Direction of opening",
            "Final exits open outwards",
            f"{inward} opens inwards; the other final exit opens outwards."
            if inward
            else "D01 and D02 both open outwards.",
            f"Rehang {inward} to open outwards.",
        ),
        "4.6": Finding(
            "Door width",
            f"At least {MINIMUM_DOOR_MM} mm, except to a store",
            (f"{narrow} gives {design.door_mm(narrow)} mm. " if narrow else "")
            + f"D09 ({design.door_mm('D09')} mm) serves only the store and is exempt. "
            "The rest give 900 mm or more.",
            f"Widen {narrow} to at least {MINIMUM_DOOR_MM} mm clear.",
        ),
    }


def write_report(case: Case, path: Path) -> None:
    report = Document(AUTHORITY, f"Plan review {APPLICATION}", "#5a2a27")
    report.heading("Plan review: means of escape", 15)
    report.paragraph(f"Application {APPLICATION}: {PROJECT}<br/>To: {ARCHITECT}")
    report.heading(f"Decision: {case.decision}")
    report.paragraph(_outcome(case))
    report.heading("Findings")
    found = findings(case)
    rows = [("Clause", "Required", "Found", "Result")]
    for clause, finding in found.items():
        complies = case.complies[clause]
        result = (
            f'<font color="{COLOURS[complies]}"><b>{"Met" if complies else "Not met"}</b></font>'
        )
        rows.append((f"{clause} {finding.subject}", finding.required, finding.found, result))
    report.table(rows, (33, 38, 76, 18))
    if case.failed:
        report.heading("Changes needed")
    for clause in case.failed:
        report.clause(clause, found[clause].remedy)
    report.heading("Basis of the review")
    report.paragraph(
        f"Plan A-101 and door schedule A-601, both revision {case.design.revision}, and form BC1, "
        "against Part 4 of the 2025 Building Code. Revision "
        f"{case.superseded.revision} of the plan is superseded and was not used. The plan is a "
        "reduced print with no dimensions, so lengths were measured against its 10 m scale bar "
        "and are good to about 50 mm. Nothing beyond clauses 4.1 to 4.6 was reviewed."
    )
    report.paragraph(f"Plans examiner, for {AUTHORITY}")
    report.heading(f"Marked-up plan, after A-101 revision {case.design.revision}")
    report.picture(_marked_up_plan(case))
    report.paragraph("Each mark gives its clause. Red is not met; green is met. North is up.")
    report.save(path)


def answer(case: Case) -> str:
    found = findings(case)
    changes = "".join(f"\nClause {clause}: {found[clause].remedy}\n" for clause in case.failed)
    return f"""\
{_outcome(case)} The findings and a marked-up plan are in plan_review.pdf.
{changes}
Revision reviewed: {case.design.revision}
Hall occupant load: {case.design.occupant_load}
Narrowest corridor width: {case.design.corridor_mm} mm
Decision: {case.decision}
"""


def _outcome(case: Case) -> str:
    if not case.failed:
        return "The plans meet clauses 4.2 to 4.6 and are approved for means of escape."
    return f"The plans are returned for resubmission. Clauses not met: {', '.join(case.failed)}."


def _marked_up_plan(case: Case) -> Image.Image:
    design = case.design
    plan = Plan(Paper((275, 185)), (24, 12), scale=9.5)
    plan.draw(design)
    plan.scale_bar((22, 176))
    riser, middle = layout.riser(design), layout.CORRIDOR_NORTH + 1.2

    def label(clause: str, at: Point, words: str) -> None:
        colour = COLOURS[case.complies[clause]]
        plan.paper.text(plan.at(at), f"{clause}: {words}", 11, bold=True, colour=colour)

    def dimension(clause: str, *ends: Point) -> None:
        colour = COLOURS[case.complies[clause]]
        plan.paper.line(*map(plan.at, ends), weight=0.6, colour=colour)
        for x, y in map(plan.at, ends):
            plan.paper.line((x - 1.2, y + 1.2), (x + 1.2, y - 1.2), weight=0.6, colour=colour)

    dimension("4.2", (0, 3), (design.hall_length, 3))
    dimension("4.2", (0.3, 0), (0.3, HALL_DEPTH))
    label("4.2", (0.6, 6.5), f"{design.hall_length} × {HALL_DEPTH} m, load {design.occupant_load}")
    dimension("4.3", (riser.centre[0], layout.CORRIDOR_NORTH), (riser.centre[0], riser.north))
    label("4.3", (riser.centre[0] + 0.4, 7.85), f"{design.corridor_mm} mm")
    dimension("4.4", (layout.LENGTH - design.dead_end, middle), (layout.LENGTH, middle))
    label("4.4", (18.5, 8.05), f"dead end {design.dead_end} m")
    for door in layout.doors(design):
        x, y = door.hinge
        if door.mark == design.inward_exit:
            label("4.5", (x + 0.1, y + (1.1 if door.mark == "D01" else 2.6)), "opens inwards")
        if door.mark == design.narrow_door:
            label("4.6", (x + 1.1, y + door.opens[1] * 0.9), f"{door.width_mm} mm")
    return plan.paper.image(dpi=150)
