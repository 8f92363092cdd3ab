"""The facts of one variant and what follows from them. Lengths are in metres."""

from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

AUTHORITY = "Carrow Fen Environmental Authority"
OPERATOR = "Sedgeby Reclaim Ltd"
PERMIT = "WP-3162"

HEIGHT_LIMITS = {False: 3.0, True: 4.0}  # By whether the variation was granted.
DRUM_LIMIT = 12
BUFFER = 10
HEIGHT_TOLERANCE = 0.25
BUFFER_TOLERANCE = 1.0
RESPONSES = {0: "WARNING", 10: "NOTICE", 20: "SUSPENSION"}  # From this many points.
GULLIES = ("G1", "G2")
SKIP_COLOURS = ("yellow", "blue", "red", "green", "orange")


@dataclass(frozen=True)
class Condition:
    number: str
    subject: str
    points: int
    days: int
    remedy: str


HEIGHT = Condition("4.1", "stockpile height", 4, 28, "Lower the stockpile to the permitted height")
DRUMS = Condition(
    "4.2", "number of drums", 3, 14, f"Remove drums until at most {DRUM_LIMIT} remain"
)
BUND = Condition("4.3", "bunding", 5, 7, "Move every drum into the bund, or off the site")
OIL = Condition("4.4", "oil and drainage", 9, 2, "Stop the leak, and clean the spill and the drain")
SKIPS = Condition("4.5", "covering of skips", 2, 3, "Sheet or empty every loaded skip")
BROOK = Condition(
    "4.6", "distance from the brook", 6, 21, f"Move the tyres at least {BUFFER} m from the bank"
)
CONDITIONS = (HEIGHT, DRUMS, BUND, OIL, SKIPS, BROOK)


@dataclass(frozen=True)
class Case:
    inspected: date
    granted: bool
    height: float
    old_height: float
    drums: int
    drums_outside: int
    oiled_gully: str  # The oil near the other gully stops short of it.
    brook_gully: str  # The other drains to the interceptor.
    skips: dict[str, str]  # By colour, from left to right: sheeted, loaded or empty.
    tyre_distance: float
    repeated: Condition  # Breached within the last year, whether or not it is now.
    lapsed: Condition  # Breached before, but too long ago to count.
    withdrawn: Condition
    photos: dict[str, int]  # The number of each subject's photograph.

    @property
    def old_visit(self) -> date:
        return self.inspected - timedelta(days=336)

    @property
    def lapsed_on(self) -> date:
        return self.inspected - timedelta(days=385)

    @property
    def height_limit(self) -> float:
        return HEIGHT_LIMITS[self.granted]

    @property
    def dry_gully(self) -> str:
        return next(gully for gully in GULLIES if gully != self.oiled_gully)

    def skips_that_are(self, state: str) -> list[str]:
        return [colour for colour, found in self.skips.items() if found == state]

    @property
    def breaches(self) -> list[Condition]:
        broken = (
            self.height > self.height_limit,
            self.drums > DRUM_LIMIT,
            self.drums_outside > 0,
            self.oiled_gully == self.brook_gully,
            bool(self.skips_that_are("loaded")),
            self.tyre_distance < BUFFER,
        )
        return [condition for condition, found in zip(CONDITIONS, broken, strict=True) if found]

    def points(self, breach: Condition) -> int:
        return breach.points * (2 if breach == self.repeated else 1)

    def deadline(self, breach: Condition) -> str:
        return spelled(self.inspected + timedelta(days=breach.days))

    @property
    def total(self) -> int:
        return sum(map(self.points, self.breaches))

    @property
    def response(self) -> str:
        return response_to(self.total)


def response_to(points: int) -> str:
    return RESPONSES[max(least for least in RESPONSES if least <= points)]


def spelled(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def invent(seed: int) -> Case:
    random = Random(f"permit {seed}")
    wanted = random.choice(list(RESPONSES.values()))
    while True:
        case = _draw(random)
        nearest = min(abs(case.total - least) for least in RESPONSES if least)
        if case.response == wanted and 1 <= nearest <= 3:
            return case


def _draw(random: Random) -> Case:
    faults = random.sample(CONDITIONS, random.choice((2, 3, 4, 4)))

    def side(condition: Condition) -> int:
        return 1 if condition in faults else -1

    granted, (oiled, dry) = random.choice((True, False)), random.sample(GULLIES, 2)
    loaded = random.randint(1, 2) if SKIPS in faults else 0
    states = ["empty", *["loaded"] * loaded, *["sheeted"] * (4 - loaded)]
    subjects = ("stockpile", "drums", "skips", *GULLIES, "old stockpile")
    # The history is drawn apart from the faults, so that it does not give them away.
    repeated, lapsed, withdrawn = random.sample(CONDITIONS, 3)
    return Case(
        inspected=date(2026, 4, 13)
        + timedelta(weeks=random.randrange(20), days=random.randrange(3)),
        granted=granted,
        height=round(HEIGHT_LIMITS[granted] + side(HEIGHT) * random.choice((0.5, 0.6)), 1),
        # Whoever measures last year's photograph gets the condition wrong.
        old_height=HEIGHT_LIMITS[granted] - side(HEIGHT) * 0.6,
        drums=DRUM_LIMIT + side(DRUMS) * random.randint(1, 2),
        drums_outside=random.randint(2, 3) if BUND in faults else 0,
        oiled_gully=oiled,
        brook_gully=oiled if OIL in faults else dry,
        skips=dict(zip(random.sample(SKIP_COLOURS, 5), random.sample(states, 5), strict=True)),
        tyre_distance=BUFFER - side(BROOK) * random.choice((2.0, 2.5, 3.0)),
        repeated=repeated,
        lapsed=lapsed,
        withdrawn=withdrawn,
        photos=dict(zip(subjects, random.sample(range(1, 7), 6), strict=True)),
    )
