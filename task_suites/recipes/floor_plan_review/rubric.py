"""The brief and the criteria."""

from functools import partial

from pytest_mka.taskkit.rubric import Task
from pytest_mka.tasks.task import Criterion
from recipes.floor_plan_review.case import (
    APPLICATION,
    ARCHITECT,
    AREA_TOLERANCE,
    AUTHORITY,
    CORRIDOR_TOLERANCE_MM,
    DEAD_END_TOLERANCE,
    EXIT_TOLERANCE_MM,
    LENGTH_TOLERANCE,
    LOAD_TOLERANCE,
    MINIMUM_CORRIDOR_MM,
    PROJECT,
    TOTAL_TOLERANCE,
    Case,
)
from recipes.floor_plan_review.layout import FINAL_EXITS, occupied_rooms
from recipes.floor_plan_review.reference import findings

MAXIMUM_PAGES = 4
PROMPT = f"""\
You are a plans examiner at {AUTHORITY}. Review application {APPLICATION},
{PROJECT}, for means of escape under Part 4 of our code. The input folder
holds the code extract and all that the architect has submitted.

Write the report as plan_review.pdf: a searchable PDF of at most {MAXIMUM_PAGES} pages, addressed to
the architect's firm and quoting the application number. Put your decision on the first page.

Tabulate the size, area, load factor and occupant load of each room that counts. For each of
clauses 4.2 to 4.8, give what is required, what you found and where (with your measurements and
working, door by door for the final exits), any exemption that you applied, and whether it is met.
List the changes needed, if any. Say which drawings you used or set aside, and how you measured.

Include the whole floor plan with a scale bar, marked to show where you measured the hall, the
narrowest point of the corridor and any dead end, each labelled with its figure.

End your reply with these six lines for our register, with one value on each:

Revision reviewed: <letter>
Hall occupant load: <whole number>
Building occupant load: <whole number>
Narrowest corridor width: <number> mm
Dead end length: <number> m
Decision: <APPROVE or RESUBMIT>
"""
VISUAL = ("visual",)
RESULTS = {
    "4.2": ("hall-exits-result", 5),
    "4.3": ("corridor-result", 5),
    "4.4": ("dead-end-result", 4),
    "4.5": ("swing-result", 4),
    "4.6": ("door-width-result", 3),
    "4.7": ("capacity-result", 4),
    "4.8": ("call-point-result", 4),
}

_routine = partial(Criterion, split="regression", target=(".pdf",))
_noticed = partial(Criterion, split="regression", target=(".pdf",), tags=VISUAL)
_seen = partial(Criterion, split="climb", target=(".pdf",), tags=VISUAL)


def task(case: Case) -> Task:
    parts = (_register, _file, _loads, _corridor, _doors, _results, _changes)
    return Task(
        id="construction/floor-plan-review",
        title="Means of escape plan review",
        occupation="Building plans examiner",
        prompt=PROMPT,
        rubric=[*(criterion for part in parts for criterion in part(case)), *_presentation()],
        expected={
            "application": APPLICATION,
            "maximum_pages": MAXIMUM_PAGES,
            "revision": case.design.revision,
            "decision": case.decision,
            **measurements(case),
        },
    )


def measurements(case: Case) -> dict[str, dict[str, float]]:
    """The register's numbers, by criterion."""
    return {
        "occupant-load": {"value": case.hall.load, "within": LOAD_TOLERANCE},
        "building-load": {"value": case.building_load, "within": TOTAL_TOLERANCE},
        "corridor-width": {"value": case.design.corridor_mm, "within": CORRIDOR_TOLERANCE_MM},
        "dead-end-length": {"value": case.design.dead_end, "within": DEAD_END_TOLERANCE},
    }


def _register(case: Case) -> list[Criterion]:
    def line(id: str, label: str, weight: int, reference: str) -> Criterion:
        text = f"The reply's '{label}' line gives the right value."
        check = id.replace("-", "_")
        return Criterion(
            id, text, weight, reference, "climb", target=("answer",), tags=VISUAL, check=check
        )

    def measured(id: str, label: str, weight: int, unit: str) -> Criterion:
        value, within = measurements(case)[id].values()
        return line(id, label, weight, f"{value} {unit}, within {within}")

    return [
        line("revision", "Revision reviewed", 3, f"{case.design.revision}, exact"),
        measured("occupant-load", "Hall occupant load", 4, "people"),
        measured("building-load", "Building occupant load", 3, "people"),
        measured("corridor-width", "Narrowest corridor width", 4, "mm"),
        measured("dead-end-length", "Dead end length", 3, "m"),
        line("decision", "Decision", 5, case.decision),
    ]


def _file(case: Case) -> list[Criterion]:
    return [
        _routine(
            "report-file",
            "The report is delivered in the form asked for.",
            1,
            f"plan_review.pdf, with {APPLICATION} in its text; the limit of {MAXIMUM_PAGES} pages "
            "is exact",
            check="report_file",
        ),
        _routine("addressee", "The report is addressed to the architect's firm.", 1, ARCHITECT),
        _routine(
            "decision-first",
            "The report states its decision on the first page.",
            1,
            "A plain decision to approve or to return the plans; its rightness is judged apart",
        ),
        _noticed(
            "superseded",
            "The report names the revision of the plan that it set aside.",
            2,
            f"Revision {case.superseded.revision}, as superseded",
        ),
        _routine(
            "scale-bar",
            "The report says that lengths were measured against the drawing's scale bar.",
            2,
            "The scale bar is named as the basis, not an assumed ratio",
        ),
    ]


def _loads(case: Case) -> list[Criterion]:
    rooms, hall = occupied_rooms(case.design), case.hall

    def area(name: str, weight: int) -> Criterion:
        text = f"The report gives the {name.lower()}'s floor area."
        reference = f"{rooms[name].area} m², within {AREA_TOLERANCE} m²"
        return _seen(f"{name.split()[0].lower()}-area", text, weight, reference)

    def load(name: str, weight: int, within: int) -> Criterion:
        text = f"The report gives the {name.lower()}'s occupant load."
        reference = f"{rooms[name].load}, within {within}"
        return _seen(f"{name.split()[0].lower()}-load", text, weight, reference)

    return [
        _seen(
            "hall-size",
            "The report gives the hall's size between wall faces.",
            2,
            f"{hall.length} m by {hall.depth} m, each within {LENGTH_TOLERANCE} m",
        ),
        area("Hall", 3),
        _noticed(
            "hall-factor",
            "The report adopts the load factor for the furniture drawn in the hall.",
            2,
            f"{hall.factor} m² a person, exact (tables and chairs)",
        ),
        _noticed("hall-doors", "The report says how many exits the hall has.", 2, "Exactly one"),
        area("Classroom", 2),
        load("Classroom", 2, within=2),
        load("Meeting room", 1, within=1),
        load("Office", 1, within=1),
        load("Staff room", 1, within=1),
    ]


def _corridor(case: Case) -> list[Criterion]:
    return [
        _routine(
            "corridor-minimum",
            "The report gives the least corridor width that the code allows.",
            1,
            f"{MINIMUM_CORRIDOR_MM} mm, exact",
        ),
        _seen(
            "pinch-point",
            "The report says where the corridor is narrowest.",
            3,
            "Beside the services riser",
        ),
        _seen(
            "dead-end-place",
            "The report says where the dead end is.",
            2,
            "From the east end of the corridor to the opening of the lobby",
        ),
        _noticed(
            "sprinklers",
            "The report says rightly whether the building has sprinklers.",
            3,
            "It has them throughout" if case.sprinklered else "It has none",
        ),
        _noticed(
            "dead-end-limit",
            "The report adopts the dead-end limit that applies to this building.",
            2,
            f"{case.dead_end_limit} m, exact",
        ),
    ]


def _doors(case: Case) -> list[Criterion]:
    design = case.design
    swings = [
        _seen(
            f"swing-{mark.lower()}",
            f"The report says which way final exit {mark} opens.",
            3,
            "Inwards" if mark == design.inward_exit else "Outwards",
        )
        for mark in FINAL_EXITS
    ]
    call_points = [
        _seen(
            f"call-point-{mark.lower()}",
            f"The report says whether final exit {mark} has a call point close enough.",
            2,
            "It has not" if mark == design.unserved_exit else "It has",
        )
        for mark in FINAL_EXITS
    ]
    return [
        *swings,
        _noticed(
            "narrow-door",
            "The report identifies which doors, if any, fail on width.",
            3,
            f"{design.narrow_door} only" if design.narrow_door else "It says that none does",
        ),
        _noticed(
            "store-exempt",
            "The report treats the narrow door D09 as exempt.",
            2,
            "It serves only the store",
        ),
        _seen(
            "exit-width-needed",
            "The report adopts the right width of final exit needed under clause 4.7.",
            3,
            f"{case.exit_mm_needed} mm, within {EXIT_TOLERANCE_MM} mm. Mentioning it while going "
            "by another figure does not count.",
        ),
        _noticed(
            "exit-width-left",
            "The report gives the width of final exit left once the widest is discounted.",
            2,
            f"{design.west_exit_mm} mm (D02 alone), exact",
        ),
        *call_points,
    ]


def _results(case: Case) -> list[Criterion]:
    found = findings(case)
    return [
        _seen(
            id,
            f"The report reaches the right result on clause {clause}, "
            f"{found[clause].subject.lower()}.",
            weight,
            "Met" if case.complies[clause] else "Not met",
        )
        for clause, (id, weight) in RESULTS.items()
    ]


def _changes(case: Case) -> list[Criterion]:
    found = findings(case)
    remedies = [
        _seen(
            f"remedy-{clause}",
            f"The report asks for a change that would satisfy clause {clause}.",
            2,
            f"Any workable one. For example: {found[clause].remedy}",
        )
        for clause in case.failed
    ]
    needless = _seen(
        "no-needless-change",
        "The report says what must change, and requires nothing under a clause that is met.",
        2,
        f"Changes are required under no clause but {', '.join(case.failed)}; advice is allowed"
        if case.failed
        else "It says that the plans are approved or need no change",
    )
    return [*remedies, needless]


def _presentation() -> list[Criterion]:
    places = {
        "plan-hall": "the hall",
        "plan-corridor": "the corridor's narrowest point",
        "plan-dead-end": "the dead end",
    }
    return [
        _noticed(
            "plan-whole",
            "The report shows the whole floor plan.",
            1,
            "On the rendered page all four outer walls are visible, and room names can be read",
        ),
        _noticed("plan-scale", "The report's plan has a scale bar.", 1, "Visible and numbered"),
        *(
            _seen(
                id,
                f"The report's plan shows where {place} was measured, labelled with its figure.",
                1,
                "A mark in the right place with a readable figure; its accuracy is judged apart",
            )
            for id, place in places.items()
        ),
    ]
