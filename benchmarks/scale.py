"""A suite the size of the MKA benchmark, against bare pytest with as many tests."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from benchmarks.measuring import Measured, Row, pytest, ratio_row, write_task

TASKS, CRITERIA = 200, 14_284
_WITHOUT = ("-p", "no:mka")
_RUN = ("suite", "--mka-agent=reference")
_CHECKS = "def reads(submission): assert '3.42' in submission.file('memo.txt').text"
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
    bare = _write_bare(folder)
    collect, expect = ("--collect-only", "-q"), f"{CRITERIA} tests collected"
    ours, theirs = _medians(
        lambda: pytest(folder, "suite", *collect, expect=expect),
        lambda: pytest(bare, *collect, *_WITHOUT, expect=expect),
        rounds=15,
    )
    work = f"collect {TASKS} tasks, {CRITERIA:,} criteria"
    yield ratio_row(work, ours.seconds, theirs.seconds, "s", 1.5, "bare pytest")

    _fill_store(folder)
    yield from _rerun_rows(folder, bare, "rerun them from the store, a quarter failing")


def checks(folder: Path) -> Iterator[Row]:
    """Each check reads a submitted file, so the first run fills the store through the sandbox."""
    _write_ours(folder, times=1)
    for task in folder.glob("suite/*/*/"):
        blocks = (task / "task.yaml").read_text().split("  - id:")
        blocks[5::5] = [f"{block}    check: reads\n" for block in blocks[5::5]]
        (task / "task.yaml").write_text("  - id:".join(blocks))
        (task / "checks.py").write_text(_CHECKS)
        (task / "reference/memo.txt").write_text("The clearance is 3.42 mm.")
    bare = _write_bare(folder)
    _fill_store(folder)
    pytest(folder, *_RUN, "--mka-concurrency=4", expect="Paid now: $0.00")
    yield from _rerun_rows(folder, bare, "the same rerun, with a fifth decided by checks")


def tenfold(folder: Path) -> Iterator[Row]:
    for times in (1, 10):
        _write_ours(folder / str(times), times)
        _fill_store(folder / str(times))
    large, once = _medians(lambda: _rerun(folder / "10"), lambda: _rerun(folder / "1"), rounds=3)
    work = "rerun ten times that suite"
    yield ratio_row(work, large.seconds, once.seconds, "s", 12, "the suite once")


def startup(folder: Path) -> Iterator[Row]:
    (folder / "test_one.py").write_text("def test_one(): pass")
    pairs = [(pytest(folder).seconds, pytest(folder, *_WITHOUT).seconds) for _ in range(41)]
    ours, theirs = (1000 * median(runs) for runs in zip(*pairs, strict=True))
    more = 1000 * median(ours - theirs for ours, theirs in pairs)
    figures = (f"{ours:.0f} ms", f"{theirs:.0f} ms, without the plugin", f"{more:+.0f} ms")
    yield Row("pytest in a project with no tasks", *figures, "at most 30 ms more", more <= 30)


def _rerun_rows(folder: Path, bare: Path, work: str) -> Iterator[Row]:
    rerun, passing = _medians(
        lambda: _rerun(folder),
        lambda: pytest(bare, *_WITHOUT, expect=f"{CRITERIA} passed"),
        rounds=5,
    )
    yield ratio_row(work, rerun.seconds, passing.seconds, "s", 1.3, "bare pytest, all passing")
    memory = (f"{run.megabytes:.0f} MB" for run in (rerun, passing))
    yield Row("memory of that rerun", *memory, "", "under 300 MB", rerun.megabytes < 300)


def _medians(*programs: Callable[[], Measured], rounds: int) -> list[Measured]:
    """They take turns, so that a slow spell of the machine falls on all."""
    by_program = zip(*([program() for program in programs] for _ in range(rounds)), strict=True)
    return [sorted(runs, key=lambda run: run.seconds)[rounds // 2] for runs in by_program]


def _sizes(times: int) -> list[int]:
    return [(CRITERIA + number) // TASKS for number in range(TASKS)] * times


def _write_ours(folder: Path, times: int) -> None:
    for number, size in enumerate(_sizes(times)):
        task = write_task(folder, size, f"domain-{number % 10}/task-{number}")
        (task / "input/drawing.pdf").write_bytes(number.to_bytes(4) * (250_000 // times))
        (task / "reference").mkdir()
        (task / "reference/answer.md").write_text("The clearance is 3.42 mm.")


def _write_bare(folder: Path) -> Path:
    bare = folder / "bare"
    bare.mkdir()
    for number, size in enumerate(_sizes(1)):
        (bare / f"test_{number}.py").write_text(_BARE.format(size=size))
    return bare


def _fill_store(folder: Path) -> None:
    shutil.copy(Path(__file__).with_name("fill_store.py"), folder)
    pytest(folder, *_RUN, "-p", "fill_store", "--collect-only", "-qq")


def _rerun(folder: Path) -> Measured:
    return pytest(folder, *_RUN, expect="Paid now: $0.00")
