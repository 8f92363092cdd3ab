"""The facts of one variant and what follows from them. Lengths are in metres unless named mm."""

import math
from dataclasses import dataclass, replace
from random import Random

AUTHORITY = "Aldermouth Vale Building Control"
ARCHITECT = "Quillon Marsh Architects"
PROJECT = "Osier Lane Community Rooms"
APPLICATION = "BC-26-0417"

AREA_PER_PERSON = 1.4
SINGLE_EXIT_LOAD = 60
MINIMUM_CORRIDOR_MM = 1200
DEAD_END_LIMITS = {False: 7.5, True: 10.0}  # By whether the building has sprinklers.
MINIMUM_DOOR_MM = 850
CLAUSES = ("4.2", "4.3", "4.4", "4.5", "4.6")

HALL_DEPTH = 7.0
FINAL_EXITS = ("D01", "D02")

AREA_TOLERANCE = 3
LOAD_TOLERANCE = 3
CORRIDOR_TOLERANCE_MM = 60
DEAD_END_TOLERANCE = 0.25


@dataclass(frozen=True)
class Design:
    """One revision of the drawing."""

    revision: str
    hall_length: float
    corridor_mm: int  # Beside the riser, where the corridor is narrowest.
    dead_end: float
    inward_exit: str | None
    narrow_door: str | None

    @property
    def hall_area(self) -> float:
        return round(self.hall_length * HALL_DEPTH, 1)

    @property
    def occupant_load(self) -> int:
        return math.ceil(round(self.hall_area / AREA_PER_PERSON, 6))

    def door_mm(self, mark: str) -> int:
        if mark == self.narrow_door:
            return 775
        # The store's door is narrow too, but exempt.
        return {"D01": 1100, "D02": 1050, "D03": 1050, "D09": 725}.get(mark, 900)


@dataclass(frozen=True)
class Case:
    design: Design
    superseded: Design
    sprinklered: bool

    @property
    def dead_end_limit(self) -> float:
        return DEAD_END_LIMITS[self.sprinklered]

    @property
    def complies(self) -> dict[str, bool]:
        design = self.design
        outcomes = (
            design.occupant_load <= SINGLE_EXIT_LOAD,
            design.corridor_mm >= MINIMUM_CORRIDOR_MM,
            design.dead_end <= self.dead_end_limit,
            design.inward_exit is None,
            design.narrow_door is None,
        )
        return dict(zip(CLAUSES, outcomes, strict=True))

    @property
    def failed(self) -> list[str]:
        return [clause for clause, complies in self.complies.items() if not complies]

    @property
    def decision(self) -> str:
        return "RESUBMIT" if self.failed else "APPROVE"


def invent(seed: int) -> Case:
    random = Random(f"escape {seed}")
    faults = random.sample(CLAUSES, random.choice((0, 2, 3, 3)))
    earlier, current = random.choice(("BC", "CD"))
    design = Design(
        revision=current,
        hall_length=_hall_length(random, "4.2" in faults),
        corridor_mm=_corridor_mm(random, "4.3" in faults),
        # Always between the two limits, so that the tick on the application form decides.
        dead_end=random.randint(82, 93) / 10,
        inward_exit=random.choice(FINAL_EXITS) if "4.5" in faults else None,
        narrow_door=random.choice(("D04", "D05", "D06", "D10")) if "4.6" in faults else None,
    )
    # Whoever measures the wrong revision gets both of these clauses wrong.
    superseded = replace(
        design,
        revision=earlier,
        hall_length=_hall_length(random, "4.2" not in faults),
        corridor_mm=_corridor_mm(random, "4.3" not in faults),
    )
    return Case(design, superseded, sprinklered="4.4" not in faults)


def _hall_length(random: Random, too_large: bool) -> float:
    return (random.randint(130, 137) if too_large else random.randint(104, 111)) / 10


def _corridor_mm(random: Random, too_narrow: bool) -> int:
    return MINIMUM_CORRIDOR_MM + (-1 if too_narrow else 1) * random.randrange(125, 201, 25)
