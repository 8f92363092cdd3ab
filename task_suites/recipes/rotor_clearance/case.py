"""The facts of one variant and what follows from them. Lengths are in millimetres."""

import math
from dataclasses import dataclass, replace
from random import Random

FIRM = "Harrowby Air Machines"
ASSEMBLY = "HB-4100"
DECISIONS = ("RELEASE", "GAUGE", "REJECT")

GENERAL_TOLERANCES = ((6, 0.05), (30, 0.1), (120, 0.15))  # Up to a length, plus or minus.
AXIAL_MINIMA = ((3000, 0.2), (6000, 0.3), (9000, 0.4))  # Up to a speed in rev/min.
RADIAL_MINIMUM = 0.25
RUNOUT = 0.06
EXPANSION = {"Aluminium": 23e-6, "Steel": 12e-6}
RSS_FACTOR = 1.5
SHIMS, SHIM = 4, 0.5
TOLERANCE = 0.01

# Bought-in parts. A bearing has an outside diameter, a width and an end float.
BEARINGS = {"6004": (42, 12, 0.06), "6204": (47, 14, 0.08), "6304": (52, 15, 0.11)}
BEARING_UNDERSIZE = 0.12
SCREW_HEADS = {"SC-408": (4.0, 0.18), "SL-408": (2.8, 0.14)}  # Height, and the most it is under.
GASKETS = {"GF-05": (0.5, 0.04), "GF-08": (0.8, 0.05), "GF-10": (1.0, 0.08)}
SHIM_TOLERANCE = 0.02


@dataclass(frozen=True)
class Dimension:
    """`sign` is 1 where a larger size opens the gap, and -1 where it closes it."""

    name: str
    nominal: float
    upper: float
    lower: float
    sign: int

    @property
    def mean(self) -> float:
        return self.nominal + (self.upper + self.lower) / 2

    @property
    def half(self) -> float:
        return (self.upper - self.lower) / 2

    @property
    def limits(self) -> str:
        return f"{self.nominal + self.lower:.2f} to {self.nominal + self.upper:.2f}"


@dataclass(frozen=True)
class Design:
    bearing: str
    screw: str
    gasket: str
    shims: int  # Behind the rotor. The rest are parked under the nut, outside the loop.
    chamber: float
    seat: float
    recess: float
    plate: float
    spacer: float
    rotor: float
    loose: str  # The dimension with the widest tolerance.
    bore: float
    diameter: float
    speed: int
    coldest: int

    @property
    def loop(self) -> dict[str, Dimension]:
        (gasket, slack), (head, under) = GASKETS[self.gasket], SCREW_HEADS[self.screw]
        chamber, rotor = (0.18 if self.loose == name else 0.08 for name in ("chamber", "rotor"))
        recess = next(band for length, band in GENERAL_TOLERANCES if self.recess <= length)
        pack = self.shims * SHIM_TOLERANCE
        return {
            "seat": Dimension("Housing bearing seat depth", self.seat, 0.1, 0, 1),
            "chamber": Dimension("Housing chamber depth", self.chamber, chamber, -chamber, 1),
            "gasket": Dimension("Gasket thickness", gasket, slack, -slack, 1),
            "recess": Dimension("Cover recess depth", self.recess, recess, -recess, 1),
            "plate": Dimension("Wear plate thickness", self.plate, 0, -0.1, -1),
            "screw": Dimension("Screw head height", head, 0, -under, -1),
            "rotor": Dimension("Rotor length", self.rotor, rotor, -rotor, -1),
            "shims": Dimension("Shim pack thickness", self.shims * SHIM, pack, -pack, -1),
            "spacer": Dimension("Spacer length", self.spacer, 0.04, -0.04, -1),
            "bearing": Dimension(
                "Bearing width", BEARINGS[self.bearing][1], 0, -BEARING_UNDERSIZE, -1
            ),
        }

    @property
    def mean_gap(self) -> float:
        return sum(part.sign * part.mean for part in self.loop.values())

    @property
    def worst_band(self) -> float:
        return sum(part.half for part in self.loop.values())

    @property
    def rss(self) -> float:
        """Each shim is a part of its own, and varies independently."""
        others = [part.half for name, part in self.loop.items() if name != "shims"]
        return math.hypot(*others, *[SHIM_TOLERANCE] * self.shims)

    @property
    def end_float(self) -> float:
        return BEARINGS[self.bearing][2]

    @property
    def thermal(self) -> float:
        mismatch = EXPANSION["Aluminium"] - EXPANSION["Steel"]
        return mismatch * (self.seat + self.chamber + self.recess) * (20 - self.coldest)

    @property
    def worst_minimum(self) -> float:
        return self.mean_gap - self.worst_band - self.end_float - self.thermal

    @property
    def statistical_minimum(self) -> float:
        return self.mean_gap - RSS_FACTOR * self.rss - self.end_float - self.thermal

    @property
    def required(self) -> float:
        return next(gap for speed, gap in AXIAL_MINIMA if self.speed <= speed)

    @property
    def radial(self) -> float:
        """The bore and the rotor are drawn at their tightest limits."""
        return (self.bore - self.diameter) / 2 - RUNOUT

    @property
    def decision(self) -> str:
        if self.worst_minimum >= self.required:
            return "RELEASE"
        return "GAUGE" if self.statistical_minimum >= self.required else "REJECT"

    @property
    def reshimmed(self) -> "Design":
        """With one shim moved from behind the rotor to under the nut."""
        return replace(self, shims=self.shims - 1)


@dataclass(frozen=True)
class Case:
    design: Design
    printed: Design  # The current sheet, without its pen correction.
    superseded: Design
    revisions: tuple[str, str]  # The superseded letter, then the current one.


def invent(seed: int) -> Case:
    random = Random(f"clearance {seed}")
    wanted = random.choice(DECISIONS)
    design = _draw(random)
    while design.decision != wanted or not _is_clear(design):
        design = _draw(random)
    # Missing the pen correction, or using the old sheet, changes the decision.
    slip = 0.45 if wanted == "RELEASE" else -0.6
    printed = replace(design, spacer=round(design.spacer + slip, 2))
    superseded = replace(printed, recess=round(design.recess - slip, 1))
    return Case(design, printed, superseded, random.choice((("A", "B"), ("B", "C"), ("C", "D"))))


def _is_clear(design: Design) -> bool:
    minima = (design.worst_minimum, design.statistical_minimum, design.reshimmed.worst_minimum)
    margins = [minimum - design.required for minimum in minima]
    return 4 * TOLERANCE < min(map(abs, margins[:2])) < 0.13 and margins[2] > 3 * TOLERANCE


def _draw(random: Random) -> Design:
    bearing, chamber, bore = (
        random.choice(list(BEARINGS)),
        random.randint(66, 72) / 2,
        random.choice((96, 98, 100)),
    )
    design = Design(
        bearing=bearing,
        screw=random.choice(list(SCREW_HEADS)),
        gasket=random.choice(list(GASKETS)),
        shims=random.choice((1, 3, 3)),
        chamber=chamber,
        seat=BEARINGS[bearing][1] + random.randint(10, 14) / 2,
        recess=0,
        plate=random.choice((2.5, 3.0)),
        spacer=random.randint(200, 220) / 20,
        rotor=chamber - random.randint(4, 6) / 2,
        loose=random.choice(("chamber", "rotor")),
        bore=bore,
        diameter=round(bore - random.choice((0.7, 0.8, 0.9)), 1),
        speed=random.choice((2850, 4400, 5700, 6400)),
        coldest=random.choice((-25, -30, -35)),
    )
    return replace(design, recess=round(random.uniform(0.7, 1.5) - design.mean_gap, 1))
