"""The lots of one variant and what follows from them. Masses are in kDa."""

from dataclasses import dataclass, replace
from random import Random

FIRM = "Wrenfold Biologics"
PRODUCT = "esterase WF-7"
LOTS = "KLMNPR"

MASS_WINDOW = 0.10
MINIMUM_MG_ML = 1.5
STRAY_WELL = 0.10
TOLERANCE = 0.05  # Of a mass, a concentration or a total, as a share of it.

LIMIT_STANDARD_KDA = 66


@dataclass(frozen=True)
class Ladder:
    name: str
    bands: tuple[int, ...]
    orange: int
    green: int

    def colour(self, mass: int) -> str:
        return {self.orange: "#e2702f", self.green: "#3c9d55"}.get(mass, "#2f55b4")


LADDERS = (
    Ladder("PL-20", (170, 125, 90, 66, 48, 35, 25, 18, 13), orange=90, green=25),
    Ladder("PL-30", (115, 88, 68, 52, 38, 28, 21, 15, 11), orange=52, green=15),
)


@dataclass(frozen=True)
class Lot:
    name: str
    lane: int
    row: str  # Of the assay plate.
    mass: float
    extra_mass: float
    extra_strength: float  # Of the darkest other band, where the limit standard's is 1.
    mg_ml: float
    dilution: int
    ml: int

    @property
    def pure(self) -> bool:
        return self.extra_strength <= 1


@dataclass(frozen=True)
class Case:
    lots: tuple[Lot, ...]
    expected_mass: float
    ladder: Ladder
    run: int  # The run before it is void.
    face_down: bool
    swapped: tuple[str, str]  # The lots whose lanes the notebook corrects.
    rediluted: str  # The lot whose dilution it corrects.
    stray_well: str
    full_scale: float  # The absorbance that the standard curve tends to.
    order_mg: int = 0

    def lot(self, name: str) -> Lot:
        return self.lots[LOTS.index(name)]

    def faults(self, lot: Lot) -> list[str]:
        failed = {
            "identity": abs(lot.mass / self.expected_mass - 1) > MASS_WINDOW,
            "purity": not lot.pure,
            "concentration": lot.mg_ml < MINIMUM_MG_ML,
        }
        return [test for test, fails in failed.items() if fails]

    def decision(self, lot: Lot) -> str:
        return "HOLD" if self.faults(lot) else "RELEASE"

    def absorbance(self, micrograms_ml: float) -> float:
        return self.full_scale * micrograms_ml / (micrograms_ml + 1100)

    @property
    def held(self) -> list[Lot]:
        return [lot for lot in self.lots if self.faults(lot)]

    @property
    def released_mg(self) -> float:
        return round(sum(lot.mg_ml * lot.ml for lot in self.lots if not self.faults(lot)), 1)

    @property
    def order_met(self) -> bool:
        return self.released_mg >= self.order_mg

    @property
    def struck_dilution(self) -> int:
        """What the notebook first said, which reverses that lot's concentration result."""
        return {2: 4, 4: 2}[self.lot(self.rediluted).dilution]


def invent(seed: int) -> Case:
    random = Random(f"enzyme {seed}")
    expected = random.randint(380, 470) / 10
    spare = random.choice(("good", "good", "impure"))
    roles = random.sample(("good", "near", "weak", "impure", "misfit", spare), 6)
    places = zip(LOTS, random.sample(range(3, 9), 6), random.sample("BCDEFG", 6), strict=True)
    lots = [_lot(role, place, expected, random) for role, place in zip(roles, places, strict=True)]
    by_role = dict(zip(roles, lots, strict=True))
    case = Case(
        tuple(lots),
        expected,
        random.choice(LADDERS),
        run=random.randint(31, 88),
        face_down=random.random() < 0.7,
        swapped=(by_role["good"].name, by_role[random.choice(("impure", "misfit"))].name),
        rediluted=by_role[random.choice(("near", "weak"))].name,
        stray_well=f"{by_role['weak'].row}{random.randint(1, 3)}",
        full_scale=random.uniform(1.5, 1.85),
    )
    return replace(case, order_mg=5 * round(case.released_mg * random.choice((0.89, 1.12)) / 5))


def _lot(role: str, place: tuple[str, int, str], expected: float, random: Random) -> Lot:
    between = random.uniform
    mass = expected * between(0.98, 1.02) * (random.choice((0.8, 1.21)) if role == "misfit" else 1)
    mg_ml = between(*{"weak": (1.28, 1.38), "near": (1.66, 1.8)}.get(role, (1.9, 2.9)))
    return Lot(
        *place,
        mass=round(mass, 1),
        extra_mass=round(mass * random.choice((0.48, 0.56, 0.66, 1.75)), 1),
        extra_strength=between(2, 2.4) if role == "impure" else between(0.25, 0.42),
        mg_ml=round(mg_ml, 2),
        dilution={"weak": 2, "near": 4}.get(role, random.choice((4, 5))),
        ml=random.randrange(30, 61, 2),
    )
