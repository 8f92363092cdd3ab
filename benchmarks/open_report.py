"""Time how long a report the size of the MKA benchmark takes to open in Chromium.

Usage: python benchmarks/open_report.py
"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from compare_runs import CRITERIA, TASKS, made_up_run
from playwright.sync_api import Browser, sync_playwright

from pytest_mka.report.html import write_report
from pytest_mka.store.lookup import FoundRun

TARGET_SECONDS = 2
TIMINGS = 5
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def opened(browser: Browser, path: Path, rows: str) -> tuple[float, int, int]:
    """Seconds until the page is painted, with nothing cached; its rows; and the pages loaded."""
    with browser.new_context() as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.evaluate(PAINTED)
        seconds = time.perf_counter() - start
        return seconds, page.locator(rows).count(), sum(url.endswith(".html") for url in requests)


def is_quick(browser: Browser, title: str, path: Path, rows: str) -> bool:
    timings = [opened(browser, path, rows) for _ in range(TIMINGS)]
    seconds = statistics.median(seconds for seconds, _, _ in timings)
    _, shown, loaded = timings[0]
    print(f"  {title}: {seconds:.2f} s, {shown} rows, {loaded} page loaded")
    return seconds < TARGET_SECONDS and shown > 0 and loaded == 1


def measure(browser: Browser, folder: Path, climbs: tuple[float, ...]) -> bool:
    runs = [FoundRun(made_up_run(f"run-{n}", c), folder, folder) for n, c in enumerate(climbs)]
    start = time.perf_counter()
    front = write_report(runs, folder, project=folder, sandboxes=None)
    written = time.perf_counter() - start
    print(f"{len(runs)} × {TASKS} tasks and {CRITERIA:,} criteria: written in {written:.1f} s")
    task = min(folder.glob("*/run-0-*-task-*.html"))
    pages = [("front page", front, "#tasks tbody tr"), ("a task", task, ".criterion")]
    return sum(is_quick(browser, *page) for page in pages) == len(pages)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        held = [measure(browser, Path(folder), c) for c in ((0.54,), (0.57, 0.54, 0.53, 0.5))]
    print(f"Target: each opens in under {TARGET_SECONDS} s")
    return int(not all(held))


if __name__ == "__main__":
    sys.exit(main())
