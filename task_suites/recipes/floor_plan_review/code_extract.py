"""The rules, from the building code of an invented district."""

from pathlib import Path

from pytest_mka.taskkit.document import Document
from pytest_mka.taskkit.fonts import SERIF
from recipes.floor_plan_review.case import (
    AUTHORITY,
    CALL_POINT_REACH,
    CLAUSES,
    DEAD_END_LIMITS,
    EXIT_MM_PER_PERSON,
    MINIMUM_CORRIDOR_MM,
    MINIMUM_DOOR_MM,
    SINGLE_EXIT_LOAD,
)
from recipes.floor_plan_review.layout import AREA_PER_PERSON

LOAD_FACTORS = (
    ("Use of the room", "Floor area per person (m²)"),
    ("Assembly, standing", "0.5"),
    ("Assembly, chairs in rows", "0.7"),
    ("Assembly, tables and chairs", f"{AREA_PER_PERSON['Hall']:.1f}"),
    ("Classroom or meeting room", f"{AREA_PER_PERSON['Classroom']:.1f}"),
    ("Office or staff room", f"{AREA_PER_PERSON['Office']:.1f}"),
    ("Store, toilet, corridor or lobby", "Not counted"),
)
REQUIREMENTS = (
    f"<b>Exits from rooms.</b> A room with an occupant load of more than {SINGLE_EXIT_LOAD} shall "
    "have at least two exit doors, remote from each other. A window is not an exit.",
    f"<b>Corridor width.</b> A corridor shall be at least {MINIMUM_CORRIDOR_MM} mm wide at every "
    "point, measured clear between finished faces and any fixed projection. Door leaves and "
    "door openings are disregarded.",
    "<b>Dead ends.</b> A length of corridor from which escape is possible in one direction only "
    f"shall not exceed {DEAD_END_LIMITS[False]} m, or {DEAD_END_LIMITS[True]} m where the building "
    "has automatic sprinklers throughout. It is measured along the corridor, from the face of "
    "the end wall to the nearer edge of the first opening that offers a second route to a final "
    "exit.",
    "<b>Direction of opening.</b> A final exit, being a door from the building to the open air, "
    "shall open outwards. Other doors may open either way.",
    f"<b>Door width.</b> Every door shall give a clear width of at least {MINIMUM_DOOR_MM} mm, "
    "except a door that serves only a store or a toilet cubicle. Scheduled widths take precedence "
    "over scaled ones.",
    "<b>Capacity of final exits.</b> The widest final exit is assumed to be blocked by the fire. "
    f"The others shall together give a clear width of at least {EXIT_MM_PER_PERSON} mm for each "
    "person in the occupant load of the building.",
    "<b>Call points.</b> There shall be a fire alarm call point inside the building within "
    f"{CALL_POINT_REACH} m of each final exit, measured from the middle of the door opening.",
)


def write_code_extract(path: Path) -> None:
    code = Document(
        AUTHORITY, "Aldermouth Vale Building Code, 2025 edition: extract", "#5a2a27", SERIF
    )
    code.heading("Building Code: small assembly buildings", 15)
    code.heading("Part 1. Review of plans")
    code.clause("1.3", "Plans are reviewed on the latest revision of each drawing submitted.")
    code.clause(
        "1.4",
        "Plans that meet every requirement are approved. Otherwise they are returned for "
        "resubmission, with a statement of each change that is needed.",
    )
    code.heading("Part 4. Means of escape")
    code.clause(
        "4.1",
        "<b>Occupant load.</b> The occupant load of a room is its floor area, measured between "
        "finished wall faces, divided by the factor below and rounded up. A hall takes the "
        "assembly factor for the kind of furniture drawn, whatever the number of seats. The "
        "occupant load of the building is the sum of those of its rooms.",
    )
    code.table(LOAD_FACTORS, (85, 55))
    for number, text in zip(CLAUSES, REQUIREMENTS, strict=True):
        code.clause(number, text)
    code.save(path)
