"""Write all the pages of a report."""

import os
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pytest_mka.errors import MkaError
from pytest_mka.report.html.attempts import AttemptPages
from pytest_mka.report.html.comparison import comparison
from pytest_mka.report.html.links import page_name
from pytest_mka.report.html.overview import overview
from pytest_mka.report.html.runs import Run
from pytest_mka.report.html.site import Site
from pytest_mka.report.html.studio import Studio
from pytest_mka.report.html.templating import Pages
from pytest_mka.sandbox.base import SandboxKind
from pytest_mka.store.lookup import FoundRun

_MOST_SANDBOXES = 4


def build(
    found: Sequence[FoundRun],
    out: Path,
    project: Path,
    sandboxes: SandboxKind | None,
    progress: Callable[[int, int], None] | None,
) -> Path:
    runs = [Run(run) for run in found]
    if not runs or len({run.name for run in runs}) < len(runs):
        raise MkaError("a report needs one or more runs, each with its own name.")
    pages = Pages(Site(out), runs)
    studio = Studio(pages.site, sandboxes)
    attempts = [AttemptPages(pages, studio, run, *key) for run in runs for key in run.attempts]
    inputs = _write_attempts(attempts, project, progress)
    overviews = {run.name: overview(run, inputs.get(run.name, {})) for run in runs}
    if len(runs) == 1:
        pages.finish("overview", overviews[runs[0].name])
    else:
        for name, values in overviews.items():
            pages.write(page_name(name), "overview", values)
        pages.finish(*comparison(runs))
    return pages.site.page


def _write_attempts(
    attempts: Sequence[AttemptPages], project: Path, progress: Callable[[int, int], None] | None
) -> dict[str, dict[str, Collection[str]]]:
    """Returns the names of the inputs, by run and task."""
    inputs: dict[str, dict[str, Collection[str]]] = {}
    with ThreadPoolExecutor(min(_MOST_SANDBOXES, os.cpu_count() or 1)) as pool:
        written = pool.map(lambda attempt: attempt.write(project), attempts)
        try:
            for done, (attempt, names) in enumerate(zip(attempts, written, strict=True), 1):
                if names is not None:
                    inputs.setdefault(attempt.run.name, {})[attempt.task] = names
                if progress:
                    progress(done, len(attempts))
        finally:
            pool.shutdown(cancel_futures=True)
    return inputs
