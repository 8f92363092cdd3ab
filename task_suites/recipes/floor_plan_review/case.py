"""The facts of one variant and what follows from them. Lengths are in metres unless named mm."""

from dataclasses import dataclass, replace
from random import Random

from recipes.floor_plan_review.layout import FINAL_EXITS, Design, Room, occupied_rooms

AUTHORITY = "Aldermouth Vale Building Control"
ARCHITECT = "Quillon Marsh Architects"
PROJECT = "Osier Lane Community Rooms"
APPLICATION = "BC-26-0417"

SINGLE_EXIT_LOAD = 60
MINIMUM_CORRIDOR_MM = 1200
DEAD_END_LIMITS = {False: 7.5, True: 10.0}  # By whether the building has sprinklers.
MINIMUM_DOOR_MM = 850
EXIT_MM_PER_PERSON = 9
CALL_POINT_REACH = 2.5
CLAUSES = ("4.2", "4.3", "4.4", "4.5", "4.6", "4.7", "4.8")

LENGTH_TOLERANCE = 0.2
AREA_TOLERANCE = 3
LOAD_TOLERANCE = 3
TOTAL_TOLERANCE = 6
EXIT_TOLERANCE_MM = TOTAL_TOLERANCE * EXIT_MM_PER_PERSON
CORRIDOR_TOLERANCE_MM = 60
DEAD_END_TOLERANCE = 0.25


@dataclass(frozen=True)
class Case:
    design: Design
    superseded: Design
    sprinklered: bool
    sized_for_hall_only: bool = False  # A flawed twin's misreading of clause 4.7.

    @property
    def hall(self) -> Room:
        return occupied_rooms(self.design)["Hall"]

    @property
    def building_load(self) -> int:
        return sum(room.load for room in occupied_rooms(self.design).values())

    @property
    def exit_mm_needed(self) -> int:
        people = self.hall.load if self.sized_for_hall_only else self.building_load
        return people * EXIT_MM_PER_PERSON

    @property
    def dead_end_limit(self) -> float:
        return DEAD_END_LIMITS[self.sprinklered]

    @property
    def complies(self) -> dict[str, bool]:
        design = self.design
        outcomes = (
            self.hall.load <= SINGLE_EXIT_LOAD,
            design.corridor_mm >= MINIMUM_CORRIDOR_MM,
            design.dead_end <= self.dead_end_limit,
            design.inward_exit is None,
            design.narrow_door is None,
            design.west_exit_mm >= self.exit_mm_needed,
            design.unserved_exit is None,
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
    faults = random.sample(CLAUSES, random.choice((0, 2, 3, 4)))
    earlier, current = random.choice(("BC", "CD"))
    design = Design(
        revision=current,
        hall_length=_hall_length(random, "4.2" in faults),
        corridor_mm=_corridor_mm(random, "4.3" in faults),
        # Always between the two limits, so that the tick on the application form decides.
        dead_end=random.randint(82, 93) / 10,
        inward_exit=random.choice(FINAL_EXITS) if "4.5" in faults else None,
        narrow_door=random.choice(("D04", "D05", "D06", "D10")) if "4.6" in faults else None,
        unserved_exit=random.choice(FINAL_EXITS) if "4.8" in faults else None,
    )
    needed = Case(design, design, sprinklered=False).exit_mm_needed
    spare = (-1 if "4.7" in faults else 1) * random.randint(90, 120)
    design = replace(design, west_exit_mm=round((needed + spare) / 25) * 25)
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
