"""Time `mka compare`, from start to exit, on four runs the size of the MKA benchmark.

Usage: python benchmarks/compare_runs.py
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from pytest_mka.analysis.tally import tally
from pytest_mka.results import Results, Verdict
from pytest_mka.store.files import write_record

TASKS, CRITERIA, REGRESSION = 200, 14_284, 6_396
TARGET_SECONDS = 3
TIMINGS = 5


def made_up_run(name: str, climb: float) -> Results:
    chance = random.Random(name)
    verdicts = [
        Verdict(
            task=f"domain-{number % 10}/task-{number % TASKS}",
            criterion=f"criterion-{number}",
            weight=1 + number // TASKS % 5,
            split="regression" if number < REGRESSION else "climb",
            met=chance.random() < (0.97 if number < REGRESSION else climb),
            judge="grader",
            text=f"States the clearance at section {number} of the assembly drawing.",
            reference="3.42 mm, within 0.02",
            reason="The table on page 2 gives this clearance, and the conclusion adopts it.",
            digest=f"{number:016x}",
        )
        for number in range(CRITERIA)
    ]
    return tally(name, verdicts)


def timed(command: list[str | Path]) -> tuple[float, float]:
    """Elapsed and processor seconds. They are far apart on a busy machine."""
    start = os.times()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    end = os.times()
    used = end.children_user + end.children_system - start.children_user - start.children_system
    return end.elapsed - start.elapsed, used


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        command: list[str | Path] = [Path(sys.executable).with_name("mka"), "compare"]
        for name, climb in zip("abcd", (0.57, 0.54, 0.53, 0.5), strict=True):
            command.append(path := Path(folder, f"{name}.json"))
            write_record(path, made_up_run(name, climb))
        timings = [timed(command) for _ in range(TIMINGS)]
    seconds, used = map(statistics.median, zip(*timings, strict=True))
    print(
        f"4 runs of {CRITERIA:,} criteria: {seconds:.2f} s, {used:.2f} s of processor time "
        f"(target: under {TARGET_SECONDS} s)"
    )
    return int(seconds >= TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
