"""Time how long a report the size of the MKA benchmark takes to open in Chromium.

Usage: python benchmarks/open_report.py
"""

import shutil
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from compare_runs import CRITERIA, TASKS, made_up_run
from playwright.sync_api import Page, sync_playwright

from pytest_mka.report.html import write_report
from pytest_mka.store.lookup import FoundRun

TARGET_SECONDS = 2
TIMINGS = 5
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def browser_cpu_seconds() -> float:
    """Unlike the clock, this does not count waiting for a busy machine."""
    seconds = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def opened(tab: Page, path: Path) -> tuple[float, float]:
    """Seconds until the page is painted, on the clock and of the CPU."""
    tab.goto("about:blank")
    cpu, start = browser_cpu_seconds(), time.perf_counter()
    tab.goto(path.as_uri())
    tab.evaluate(PAINTED)
    return time.perf_counter() - start, browser_cpu_seconds() - cpu


def is_quick(tab: Page, title: str, path: Path, rows: str) -> bool:
    timings = [opened(tab, path) for _ in range(TIMINGS)]
    seconds, cpu = map(statistics.median, zip(*timings, strict=True))
    shown = tab.locator(rows).count()
    print(f"  {title}: {seconds:.2f} s ({cpu:.2f} s of CPU), {shown} rows")
    return seconds < TARGET_SECONDS and shown > 0


def measure(tab: Page, folder: Path, climbs: tuple[float, ...]) -> bool:
    runs = [FoundRun(made_up_run(f"run-{n}", c), folder, folder) for n, c in enumerate(climbs)]
    start = time.process_time()
    front = write_report(runs, folder, project=folder, sandboxes=None)
    written = time.process_time() - start
    print(f"{len(runs)} × {TASKS} tasks and {CRITERIA:,} criteria: {written:.1f} s of CPU to write")
    task = min(folder.glob("*/run-0-*-task-*.html"))
    pages = [("front page", front, "#tasks tbody tr"), ("a task", task, ".criterion")]
    return sum(is_quick(tab, *page) for page in pages) == len(pages)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        held = [measure(tab, Path(folder), c) for c in ((0.54,), (0.57, 0.54, 0.53, 0.5))]
    print(f"Target: each opens in under {TARGET_SECONDS} s")
    return int(not all(held))


if __name__ == "__main__":
    sys.exit(main())
