"""The reviewer's report, with its marked-up plan, and the reply that goes with it."""

from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from pytest_mka.taskkit.document import Document
from recipes.floor_plan_review import layout
from recipes.floor_plan_review.case import (
    APPLICATION,
    ARCHITECT,
    AUTHORITY,
    CALL_POINT_REACH,
    EXIT_MM_PER_PERSON,
    MINIMUM_CORRIDOR_MM,
    MINIMUM_DOOR_MM,
    PROJECT,
    SINGLE_EXIT_LOAD,
    Case,
)
from recipes.floor_plan_review.markup import COLOURS, marked_up_plan


@dataclass(frozen=True)
class Finding:
    subject: str
    required: str
    found: str
    remedy: str


def findings(case: Case) -> dict[str, Finding]:
    design = case.design
    inward, narrow, unserved = design.inward_exit, design.narrow_door, design.unserved_exit
    return {
        "4.2": Finding(
            "Exits from rooms",
            f"Two exits where the load exceeds {SINGLE_EXIT_LOAD}",
            f"The hall's load is {case.hall.load}, and it has one door, D03. Every other room "
            "holds fewer than 40, so one door is enough.",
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
        "4.7": Finding(
            "Capacity of final exits",
            f"{EXIT_MM_PER_PERSON} mm a person, without the widest exit",
            f"{_width_needed(case)} With D01 ({layout.MAIN_EXIT_MM} mm) discounted, D02 gives "
            f"{design.west_exit_mm} mm.",
            f"Widen D02 to at least {case.exit_mm_needed} mm clear, or add a final exit.",
        ),
        "4.8": Finding(
            "Call points",
            f"Within {CALL_POINT_REACH} m of each final exit",
            f"{unserved} has only an extinguisher beside it; the nearest call point is over 6 m "
            "away. The other final exit has one within 2 m."
            if unserved
            else "D01 and D02 each have one within 2 m.",
            f"Add a call point within {CALL_POINT_REACH} m of {unserved}.",
        ),
    }


def write(case: Case, folder: Path, plan: Image.Image | None = None) -> None:
    _write_report(case, plan or marked_up_plan(case), folder / "plan_review.pdf")
    (folder / "answer.md").write_text(_answer(case), encoding="utf-8")


def _width_needed(case: Case) -> str:
    whole = case.building_load * EXIT_MM_PER_PERSON
    working = f"{case.building_load} people × {EXIT_MM_PER_PERSON} mm = {whole} mm"
    if not case.sized_for_hall_only:
        return f"{working} is needed."
    return (
        f"For the whole building, {working}; for the hall alone, {case.exit_mm_needed} mm. The "
        f"rooms will seldom be full together, so {case.exit_mm_needed} mm is adopted."
    )


def _write_report(case: Case, plan: Image.Image, path: Path) -> None:
    report = Document(AUTHORITY, f"Plan review {APPLICATION}", "#5a2a27")
    report.heading("Plan review: means of escape", 15)
    report.paragraph(f"Application {APPLICATION}: {PROJECT}<br/>To: {ARCHITECT}")
    report.heading(f"Decision: {case.decision}")
    report.paragraph(_outcome(case))
    _occupant_loads(report, case)
    _findings(report, case)
    report.heading(f"Marked-up plan, after A-101 revision {case.design.revision}")
    report.picture(plan)
    report.paragraph("Red is not met; green is met. Rings mark call points. North is up.")
    _basis(report, case)
    report.save(path)


def _occupant_loads(report: Document, case: Case) -> None:
    report.heading("Occupant loads (clause 4.1)")
    rows = [("Room", "Size (m)", "Area (m²)", "m² a person", "Load")]
    for name, room in layout.occupied_rooms(case.design).items():
        size = f"{room.length:.2f} × {room.depth:.2f}"
        rows.append((name, size, f"{room.area:.1f}", f"{room.factor:.1f}", str(room.load)))
    rows.append(("<b>Building</b>", "", "", "", f"<b>{case.building_load}</b>"))
    report.table(rows, (45, 36, 30, 30, 24))
    report.paragraph(
        "The hall is drawn with tables and chairs. The store, toilets, corridor and lobby are not "
        "counted."
    )


def _findings(report: Document, case: Case) -> None:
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


def _basis(report: Document, case: Case) -> None:
    report.heading("Basis of the review")
    report.paragraph(
        f"Plan A-101 and door schedule A-601, both revision {case.design.revision}, and form BC1, "
        "against Part 4 of the 2025 Building Code. Revision "
        f"{case.superseded.revision} of the plan is superseded and was not used. The plan is a "
        "reduced print with no dimensions, so lengths were measured against its 10 m scale bar "
        "and are good to about 50 mm. Nothing beyond clauses 4.1 to 4.8 was reviewed."
    )
    report.paragraph(f"Plans examiner, for {AUTHORITY}")


def _answer(case: Case) -> str:
    found = findings(case)
    changes = "".join(f"\nClause {clause}: {found[clause].remedy}\n" for clause in case.failed)
    return f"""\
{_outcome(case)} The findings and a marked-up plan are in plan_review.pdf.
{changes}
Revision reviewed: {case.design.revision}
Hall occupant load: {case.hall.load}
Building occupant load: {case.building_load}
Narrowest corridor width: {case.design.corridor_mm} mm
Dead end length: {case.design.dead_end} m
Decision: {case.decision}
"""


def _outcome(case: Case) -> str:
    if not case.failed:
        return "The plans meet clauses 4.2 to 4.8 and are approved for means of escape."
    return f"The plans are returned for resubmission. Clauses not met: {', '.join(case.failed)}."
