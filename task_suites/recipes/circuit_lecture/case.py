"""The facts of one variant and what follows from them, in volts, ohms, farads and hertz."""

import math
from dataclasses import dataclass, replace
from random import Random

SCHOOL = "Harrowmere Institute of Technology"
MODULE = "EE104 Analogue Electronics"
E12 = (10, 12, 15, 18, 22, 27, 33, 39, 47, 56, 68, 82)
RESISTORS = tuple(digits * power for power in (100, 1000) for digits in E12)
COLOURS = ("black", "brown", "red", "orange", "yellow", "green", "blue", "violet", "grey", "white")
SUPPLIES = (9, 12, 15)
PROBE = 10

# Tolerances are shares of the value.
READING_TOLERANCE = 0.03
RESULT_TOLERANCE = 0.04
SUM_TOLERANCE = 0.01
DECIBEL_TOLERANCE = 0.3
CLEAR = 0.09  # The least that any output lies from the swing limit.


@dataclass(frozen=True)
class Case:
    inverting: bool
    low_pass: bool
    r1: int
    r2: int
    r3: int
    r4: int
    r5: int
    load: int
    nanofarads: int
    supply: int
    millivolts_a_division: int  # As the oscilloscope shows it, unaware of the probe.
    peak_divisions: float
    microseconds_a_division: int
    period_divisions: int
    old_r5: int = 0
    colour: str = ""

    @property
    def input_peak(self) -> float:
        return self.peak_divisions * self.millivolts_a_division * PROBE / 1000

    @property
    def frequency(self) -> float:
        return 1e6 / (self.period_divisions * self.microseconds_a_division)

    @property
    def first_kind(self) -> str:
        return "inverting" if self.inverting else "non-inverting"

    @property
    def first_gain(self) -> float:
        return -self.r2 / self.r1 if self.inverting else 1 + self.r2 / self.r1

    @property
    def first_peak(self) -> float:
        return self.input_peak * abs(self.first_gain)

    @property
    def filter_kind(self) -> str:
        return "low-pass" if self.low_pass else "high-pass"

    @property
    def cutoff(self) -> float:
        return 1e9 / (2 * math.pi * self.r3 * self.nanofarads)

    def response(self, frequency: float) -> complex:
        ratio = 1j * frequency / self.cutoff
        return (1 if self.low_pass else ratio) / (1 + ratio)

    @property
    def filter_gain(self) -> float:
        return abs(self.response(self.frequency))

    @property
    def phase(self) -> float:
        response = self.response(self.frequency)
        return math.degrees(math.atan2(response.imag, response.real))

    @property
    def second_gain(self) -> float:
        return 1 + self.r5 / self.r4

    def gain(self, frequency: float) -> float:
        return abs(self.first_gain * self.response(frequency)) * self.second_gain

    @property
    def output_peak(self) -> float:
        """What the gains ask for, before any clipping."""
        return self.input_peak * self.gain(self.frequency)

    @property
    def limit(self) -> float:
        return swing(self.supply, self.load)

    def drive(self, frequency: float) -> float:
        """Above 1, the output clips."""
        return self.input_peak * self.gain(frequency) / self.limit

    @property
    def clips(self) -> bool:
        return self.drive(self.frequency) > 1

    @property
    def largest_input(self) -> float:
        return self.limit / self.gain(self.frequency)

    @property
    def quiz(self) -> dict[str, float | bool]:
        return {
            "overall_gain_db": round(decibels(self.gain(self.frequency)), 1),
            "load_peak_ma": round(1000 * min(self.output_peak, self.limit) / self.load, 2),
            "clips_at_double_frequency": self.drive(2 * self.frequency) > 1,
        }

    @property
    def with_old_r5(self) -> "Case":
        return replace(self, r5=self.old_r5)


def swing(supply: float, load: float) -> float:
    return (supply - 1.2) * load / (load + 150)


def decibels(gain: float) -> float:
    return 20 * math.log10(gain)


def bands(resistance: int) -> list[str]:
    digits = str(resistance)
    return [COLOURS[int(digits[0])], COLOURS[int(digits[1])], COLOURS[len(digits) - 2], "gold"]


def ohms(resistance: int) -> str:
    return f"{resistance / 1000:g} kΩ" if resistance >= 1000 else f"{resistance} Ω"


def invent(seed: int) -> Case:
    random = Random(f"circuit lecture {seed}")
    clips = random.choice((True, False))
    while True:
        case = _circuit(random)
        # Last year's R5 always gives the other conclusion.
        others = [r5 for r5 in RESISTORS if _is_clearly(not clips, replace(case, r5=r5))]
        if others and _is_clearly(clips, case) and _teaches_well(case):
            old = min(others, key=lambda r5: abs(r5 - case.r5))
            return replace(
                case, old_r5=old, colour=random.choice(("#0b5563", "#6a1f4d", "#24427a"))
            )


def _is_clearly(clips: bool, case: Case) -> bool:
    return (case.drive(case.frequency) - 1) * (1 if clips else -1) > CLEAR


def _teaches_well(case: Case) -> bool:
    return (
        abs(case.drive(case.frequency) - 1) < 0.15
        and abs(case.drive(2 * case.frequency) - 1) > CLEAR
        and 0.45 < case.filter_gain < 0.88
        and abs(case.first_gain) > 2
        and case.first_peak < 4
        and case.second_gain > 2
        and case.r2 != case.r5
    )


def _circuit(random: Random) -> Case:
    return Case(
        inverting=random.random() < 0.5,
        low_pass=random.random() < 0.5,
        r1=random.choice(RESISTORS[4:13]),
        r2=random.choice(RESISTORS[8:]),
        r3=random.choice(RESISTORS[4:15]),
        r4=random.choice(RESISTORS[6:13]),
        r5=random.choice(RESISTORS[14:22]),
        load=random.choice((680, 820, 1000, 1200)),
        nanofarads=random.choice((10, 15, 22, 33, 47)),
        supply=random.choice(SUPPLIES),
        millivolts_a_division=random.choice((10, 20, 50)),
        peak_divisions=random.randint(12, 18) / 5,
        microseconds_a_division=random.choice((50, 100, 200)),
        period_divisions=random.choice((3, 4, 5)),
    )
