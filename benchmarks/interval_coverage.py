"""How often the 95% intervals hold the truth, and equal models are called different.

Usage: python benchmarks/interval_coverage.py [TRIALS]
"""

import sys
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from analysis import simulation

SIZES = (5, 10, 20, 50, 200)


def main(trials: int = 4000) -> None:
    print(f"{'tasks':48}", *(f"{size:5}" for size in SIZES))
    for title, measure in (
        ("WSR", simulation.wsr_coverage),
        ("difference", simulation.difference_coverage),
        ("false alarms", simulation.alarm_rate),
        ("false alarms, gate", partial(simulation.alarm_rate, only_drops=True)),
    ):
        for name, population in simulation.POPULATIONS.items():
            if title in ("WSR", "difference") or name in ("55%", "97%"):
                show(f"{title}: {name}", [measure(population, size, trials) for size in SIZES])
    for error_rate in (0.04, 0.2):
        rates = [simulation.agreement_coverage(error_rate, size, trials) for size in SIZES]
        for title, row in zip(("agreement", "kappa"), zip(*rates, strict=True), strict=True):
            show(f"{title}: grader wrong {error_rate:.0%} of the time", list(row))


def show(title: str, rates: list[float]) -> None:
    print(f"{title:48}", *(f"{rate * 100:5.1f}" for rate in rates), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
