"""The patients of one variant and what the protocol makes of them. Lengths are in millimetres."""

from dataclasses import dataclass, replace
from random import Random
from typing import Literal

SERVICE = "Harrowmere Vascular Surveillance Service"
SITE = "Tansy Cross Outreach Clinic"
DATE = "15 September 2026"
EDITION = 4

# The least diameter for a yearly scan, a three-monthly scan and a referral.
BANDS = {"M": (30, 45, 55), "F": (25, 40, 50)}
RAPID_GROWTH = 10
SLOW_RATE, FAST_AF_RATE, LONG_PR = 40, 110, 200

DIAMETER_TOLERANCE, RATE_TOLERANCE, PR_TOLERANCE = 2, 6, 40

EMERGENCY, REFER, DISCHARGE = "emergency vascular assessment", "vascular referral", "discharge"
QUARTERLY, YEARLY = "rescan in 3 months", "rescan in 12 months"
SINUS, AF, BLOCK = "sinus rhythm", "atrial fibrillation", "complete heart block"

Pain = Literal["none", "long-standing", "new"]


@dataclass(frozen=True)
class Aorta:
    role: str
    sex: str
    diameter: int
    width: int
    thrombus: int = 0
    year_ago: int | None = None


@dataclass(frozen=True)
class Strip:
    role: str
    rhythm: str
    rate: int
    pr: int | None = None
    speed: int = 25
    ectopic: bool = False
    known_af: bool = False

    @property
    def grade(self) -> str:
        fast_af = self.rhythm == AF and self.rate > FAST_AF_RATE
        if self.rhythm == BLOCK or fast_af or self.rate < SLOW_RATE:
            return "RED"
        new_af = self.rhythm == AF and not self.known_af
        return "AMBER" if new_af or self.long_pr else "GREEN"

    @property
    def long_pr(self) -> bool:
        return self.pr is not None and self.pr > LONG_PR

    @property
    def diagnosis(self) -> str:
        if self.long_pr:
            return f"{SINUS} with first-degree AV block"
        return "sinus bradycardia" if self.rhythm == SINUS and self.rate < 60 else self.rhythm


@dataclass(frozen=True)
class Patient:
    number: str
    age: int
    aorta: Aorta
    strip: Strip
    pain: Pain = "none"
    struck_tick: bool = False

    @property
    def growth(self) -> int | None:
        aorta = self.aorta
        return None if aorta.year_ago is None else aorta.diameter - aorta.year_ago

    @property
    def outcome(self) -> str:
        band = sum(self.aorta.diameter >= least for least in BANDS[self.aorta.sex])
        if band and self.pain == "new":
            return EMERGENCY
        if (self.growth or 0) >= RAPID_GROWTH:
            return REFER
        return (DISCHARGE, YEARLY, QUARTERLY, REFER)[band]

    @property
    def same_day(self) -> bool:
        return self.outcome == EMERGENCY or self.strip.grade == "RED"


@dataclass(frozen=True)
class Case:
    patients: tuple[Patient, ...]

    @property
    def same_day(self) -> list[Patient]:
        return [patient for patient in self.patients if patient.same_day]

    @property
    def candidates(self) -> list[Patient]:
        """Those who may have the fast-track slot, the first choice first."""
        referred = [p for p in self.patients if p.outcome == REFER and not p.same_day]
        return sorted(referred, key=lambda patient: -patient.aorta.diameter)

    def playing(self, role: str) -> Patient:
        return next(p for p in self.patients if role in (p.aorta.role, p.strip.role))

    def amended(self, patient: Patient) -> "Case":
        return Case(tuple(patient if p.number == patient.number else p for p in self.patients))


def invent(seed: int) -> Case:
    random = Random(f"aorta {seed}")
    while True:
        case = _clinic(random)
        # Looking no further than the widest aorta should seldom find the right patient.
        obvious = case.playing("large") in case.candidates and random.random() < 0.8
        if case.same_day and case.candidates and not obvious:
            return case


def _clinic(random: Random) -> Case:
    numbers = random.sample(range(20_000, 99_999), 6)
    pairs = zip(random.sample(_aortas(random), 6), random.sample(_strips(random), 6), strict=True)
    case = Case(
        tuple(
            Patient(f"H{number}", random.randint(66, 83), aorta, strip)
            for number, (aorta, strip) in zip(numbers, pairs, strict=True)
        )
    )
    roles = random.sample(("large", "woman", "growing", "wide"), 4)
    chronic, mistaken, acute, _ = (case.playing(role) for role in roles)
    case = case.amended(replace(chronic, pain="long-standing"))
    case = case.amended(replace(mistaken, struck_tick=True))
    if acute.strip.role in ("ectopic", "known-af", "long-pr") and random.random() < 0.8:
        case = case.amended(replace(acute, pain="new"))
    return case


def _aortas(random: Random) -> list[Aorta]:
    pick = random.randint
    large, small, normal, wide = pick(60, 64), pick(36, 39), pick(21, 25), pick(51, 52)
    woman, before = random.choice(((53, 47), (54, 48), (53, 48), (45, 41), (46, 42)))
    return [
        Aorta("large", "M", large, large + pick(1, 4), thrombus=pick(20, 24)),
        Aorta("small", "M", small, small + pick(0, 3), thrombus=pick(13, 14)),
        Aorta("normal", "M", normal, normal + 1),
        Aorta("wide", "M", wide, wide + pick(6, 7), year_ago=wide - pick(4, 5)),
        Aorta("woman", "F", woman, woman + pick(0, 3), year_ago=before),
        Aorta("growing", "M", 48, 48 + pick(1, 4), year_ago=random.choice((34, 35, 35, 42))),
    ]


def _strips(random: Random) -> list[Strip]:
    pick, choose = random.randint, random.choice
    block, slow = Strip("slow", BLOCK, pick(47, 48)), Strip("slow", SINUS, pick(48, 52), 150)
    return [
        choose((block, block, slow)),
        # The rate of an irregular rhythm is six times a count of beats.
        Strip("new-af", AF, 6 * choose((15, 16, 21, 22))),
        Strip("known-af", AF, 6 * pick(12, 15), known_af=True),
        Strip("long-pr", SINUS, pick(62, 68), choose((280, 300))),
        Strip("ectopic", SINUS, pick(72, 84), choose((140, 150)), ectopic=True),
        Strip("fast-paper", SINUS, 2 * pick(32, 36), choose((140, 150)), speed=50),
    ]
