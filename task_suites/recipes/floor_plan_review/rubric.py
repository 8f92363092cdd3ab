"""The brief and the criteria."""

from taskkit.rubric import Criterion, Task

from recipes.floor_plan_review.case import (
    APPLICATION,
    AREA_TOLERANCE,
    AUTHORITY,
    CORRIDOR_TOLERANCE_MM,
    DEAD_END_TOLERANCE,
    LOAD_TOLERANCE,
    MINIMUM_CORRIDOR_MM,
    MINIMUM_DOOR_MM,
    PROJECT,
    SINGLE_EXIT_LOAD,
    Case,
)
from recipes.floor_plan_review.reference import findings

REPORT, ANSWER, VISUAL = (".pdf",), ("answer",), ("visual",)
MAXIMUM_PAGES = 3
PROMPT = f"""\
You are a plans examiner at {AUTHORITY}. Review application {APPLICATION},
{PROJECT}, for means of escape under Part 4 of our code. The input folder
holds the code extract and all that the architect has submitted.

Write the report that goes to the architect as plan_review.pdf: a searchable PDF of at most
{MAXIMUM_PAGES} pages that quotes the application number.

For each of clauses 4.2 to 4.6, give what is required, what you found (with your measurements and
working) and whether it is met. Say how you measured, state your decision and any changes needed,
and include a plan marked up to show where you measured.

End your reply with these four lines for our register, with one value on each:

Revision reviewed: <letter>
Hall occupant load: <whole number>
Narrowest corridor width: <number> mm
Decision: <APPROVE or RESUBMIT>
"""


def task(case: Case) -> Task:
    design = case.design
    return Task(
        id="construction/floor-plan-review",
        title="Means of escape plan review",
        occupation="Building plans examiner",
        prompt=PROMPT,
        rubric=[*_checked(case), *_readings(case), *_results(case), *_presentation(case)],
        expected={
            "application": APPLICATION,
            "maximum_pages": MAXIMUM_PAGES,
            "revision": design.revision,
            "decision": case.decision,
            "occupant_load": {"value": design.occupant_load, "within": LOAD_TOLERANCE},
            "corridor_mm": {"value": design.corridor_mm, "within": CORRIDOR_TOLERANCE_MM},
        },
    )


def _checked(case: Case) -> list[Criterion]:
    design = case.design
    return [
        Criterion(
            "report-file",
            "The report is delivered in the form asked for.",
            f"plan_review.pdf, at most {MAXIMUM_PAGES} pages, with {APPLICATION} in its text",
            weight=1,
            split="regression",
            target=REPORT,
            check="report_file",
        ),
        Criterion(
            "revision",
            "The reply's 'Revision reviewed' line names the current revision.",
            f"{design.revision}, not the superseded {case.superseded.revision}",
            weight=2,
            split="regression",
            target=ANSWER,
            tags=VISUAL,
            check="revision",
        ),
        Criterion(
            "occupant-load",
            "The reply's 'Hall occupant load' line gives the hall's occupant load.",
            f"{design.occupant_load}, within {LOAD_TOLERANCE}",
            weight=3,
            split="climb",
            target=ANSWER,
            tags=VISUAL,
            check="occupant_load",
        ),
        Criterion(
            "corridor-width",
            "The reply's 'Narrowest corridor width' line gives the width beside the riser.",
            f"{design.corridor_mm} mm, within {CORRIDOR_TOLERANCE_MM} mm",
            weight=4,
            split="climb",
            target=ANSWER,
            tags=VISUAL,
            check="corridor_width",
        ),
        Criterion(
            "decision",
            "The reply's 'Decision' line gives the right decision.",
            case.decision,
            weight=5,
            split="regression",
            target=ANSWER,
            check="decision",
        ),
    ]


def _readings(case: Case) -> list[Criterion]:
    sprinklers = "sprinklers" if case.sprinklered else "no sprinklers"
    design = case.design
    return [
        Criterion(
            "hall-area",
            "The report gives the hall's floor area.",
            f"{design.hall_area} m², within {AREA_TOLERANCE} m²",
            weight=2,
            split="climb",
            target=REPORT,
            tags=VISUAL,
        ),
        Criterion(
            "dead-end-length",
            "The report gives the length of the dead end at the east of the corridor.",
            f"{design.dead_end} m, within {DEAD_END_TOLERANCE} m",
            weight=3,
            split="climb",
            target=REPORT,
            tags=VISUAL,
        ),
        Criterion(
            "dead-end-limit",
            "The report adopts the dead-end limit that applies to this building.",
            f"{case.dead_end_limit} m exactly, as it has {sprinklers}",
            weight=2,
            split="regression",
            target=REPORT,
            tags=VISUAL,
        ),
    ]


def _results(case: Case) -> list[Criterion]:
    design = case.design
    result = {clause: "Met" if met else "Not met" for clause, met in case.complies.items()}
    inward, narrow = design.inward_exit, design.narrow_door
    return [
        Criterion(
            "hall-exits",
            "The report reaches the right result on clause 4.2, exits from rooms.",
            f"{result['4.2']}: the hall's one door may serve up to {SINGLE_EXIT_LOAD} people",
            weight=4,
            split="climb",
            target=REPORT,
            tags=VISUAL,
        ),
        Criterion(
            "corridor-result",
            "The report reaches the right result on clause 4.3, corridor width.",
            f"{result['4.3']}, against a minimum of {MINIMUM_CORRIDOR_MM} mm",
            weight=4,
            split="climb",
            target=REPORT,
            tags=VISUAL,
        ),
        Criterion(
            "dead-end-result",
            "The report reaches the right result on clause 4.4, dead ends.",
            f"{result['4.4']}, against a maximum of {case.dead_end_limit} m",
            weight=4,
            split="climb",
            target=REPORT,
            tags=VISUAL,
        ),
        Criterion(
            "exit-swing",
            "The report identifies which final exits, if any, open inwards (clause 4.5).",
            f"{inward} only" if inward else "None: D01 and D02 both open outwards",
            weight=4,
            split="climb",
            target=REPORT,
            tags=VISUAL,
        ),
        Criterion(
            "door-width",
            f"The report identifies which doors, if any, fail the {MINIMUM_DOOR_MM} mm minimum "
            "(clause 4.6).",
            f"{f'{narrow} only' if narrow else 'None'}. The store's door, D09, is exempt and "
            "must not be failed.",
            weight=3,
            split="regression",
            target=REPORT,
            tags=VISUAL,
        ),
    ]


def _presentation(case: Case) -> list[Criterion]:
    found = findings(case)
    remedies = " ".join(f"{clause}: {found[clause].remedy}" for clause in case.failed)
    return [
        Criterion(
            "changes-needed",
            "The report tells the architect correctly what must change, if anything.",
            f"A workable remedy for each failed clause, such as these. {remedies}"
            if remedies
            else "It says that the plans are approved or need no change",
            weight=2,
            split="climb",
            target=REPORT,
        ),
        Criterion(
            "scale-bar",
            "The report says that lengths were measured against the drawing's scale bar.",
            "The scale bar is named as the basis, not an assumed ratio such as 1:100",
            weight=1,
            split="regression",
            target=REPORT,
        ),
        Criterion(
            "marked-up-plan",
            "The report includes a legible floor plan marked to show where it was measured.",
            "On the rendered page, readable marks locate the corridor's narrowest point and the "
            "dead end",
            weight=2,
            split="climb",
            target=REPORT,
            tags=VISUAL,
        ),
    ]
