"""Write all the pages of a report."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pytest_mka.report.html.overview import overview
from pytest_mka.report.html.runs import Run
from pytest_mka.report.html.site import Site
from pytest_mka.report.html.templating import Pages
from pytest_mka.sandbox.base import SandboxKind
from pytest_mka.store.lookup import FoundRun


def build(
    found: Sequence[FoundRun],
    out: Path,
    project: Path,
    sandboxes: SandboxKind | None,
    progress: Callable[[int, int], None] | None,
) -> Path:
    runs = [Run(run) for run in found]
    pages = Pages(Site(out), runs)
    pages.finish("overview", overview(runs[0], {}))
    return pages.site.page
