"""A suite the size of the MKA benchmark, against bare pytest with as many tests."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.measuring import Measured, Row, pytest, ratio_row, write_task

TASKS, CRITERIA = 200, 14_284
_WITHOUT = ("-p", "no:mka")
_BARE = """
import pytest

@pytest.fixture(scope="module")
def attempt():
    return {{}}

@pytest.mark.parametrize("criterion", [f"fact-{{number}}" for number in range({size})])
def test_criterion(attempt, criterion):
    assert criterion not in attempt
"""


def suite(folder: Path) -> Iterator[Row]:
    _write_ours(folder, times=1)
    bare = folder / "bare"
    bare.mkdir()
    for number, size in enumerate(_sizes(1)):
        (bare / f"test_{number}.py").write_text(_BARE.format(size=size))
    collect, expect = ("--collect-only", "-q"), f"{CRITERIA} tests collected"
    pairs = [
        (
            pytest(folder, "suite", *collect, expect=expect),
            pytest(bare, *collect, *_WITHOUT, expect=expect),
        )
        for _ in range(3)
    ]
    ours, theirs = (median(run.seconds for run in runs) for runs in zip(*pairs, strict=True))
    yield ratio_row(
        f"collect {TASKS} tasks, {CRITERIA:,} criteria", ours, theirs, "s", 1.5, "bare pytest"
    )

    rerun, passing = _rerun(folder), pytest(bare, *_WITHOUT, expect=f"{CRITERIA} passed")
    work = "rerun them from the store, a quarter failing"
    yield ratio_row(work, rerun.seconds, passing.seconds, "s", 1.3, "bare pytest, all passing")
    memory = (f"{run.megabytes:.0f} MB" for run in (rerun, passing))
    yield Row("memory of that rerun", *memory, "", "under 300 MB", rerun.megabytes < 300)


def tenfold(folder: Path) -> Iterator[Row]:
    seconds = {}
    for times in (1, 10):
        _write_ours(folder / str(times), times)
        seconds[times] = _rerun(folder / str(times)).seconds
    yield ratio_row(
        "rerun ten times that suite", seconds[10], seconds[1], "s", 12, "the suite once"
    )


def startup(folder: Path) -> Iterator[Row]:
    (folder / "test_one.py").write_text("def test_one(): pass")
    pairs = [(pytest(folder).seconds, pytest(folder, *_WITHOUT).seconds) for _ in range(41)]
    ours, theirs = (1000 * median(runs) for runs in zip(*pairs, strict=True))
    more = 1000 * median(ours - theirs for ours, theirs in pairs)
    figures = (f"{ours:.0f} ms", f"{theirs:.0f} ms, without the plugin", f"{more:+.0f} ms")
    yield Row("pytest in a project with no tasks", *figures, "at most 30 ms more", more <= 30)


def _sizes(times: int) -> list[int]:
    return [(CRITERIA + number) // TASKS for number in range(TASKS)] * times


def _write_ours(folder: Path, times: int) -> None:
    for number, size in enumerate(_sizes(times)):
        task = write_task(folder, size, f"domain-{number % 10}/task-{number}")
        (task / "input/drawing.pdf").write_bytes(number.to_bytes(4) * (250_000 // times))
        (task / "reference").mkdir()
        (task / "reference/answer.md").write_text("The clearance is 3.42 mm.")


def _rerun(folder: Path) -> Measured:
    shutil.copy(Path(__file__).with_name("fill_store.py"), folder)
    options = ("suite", "--mka-agent=reference")
    pytest(folder, *options, "-p", "fill_store", "--collect-only", "-qq")
    return pytest(folder, *options, expect="Paid now: $0.00")
