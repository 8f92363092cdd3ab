"""What the commands that work on stored runs share."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_mka.cli import arguments, output
from pytest_mka.cli.arguments import Commands
from pytest_mka.common import text
from pytest_mka.common.errors import FileError
from pytest_mka.common.gc_pause import gc_paused

if TYPE_CHECKING:
    from pytest_mka.records.results import Results
    from pytest_mka.store.results_file import FoundRun


def add_analysis(
    commands: Commands, name: str, description: str, run: Callable[[argparse.Namespace], int]
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, description=description)
    arguments.add_store(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with every list in full")
    parser.set_defaults(run=gc_paused()(run))
    return parser


def read_runs(names: Sequence[str], store: Path | None, splits: Path | None) -> "list[Results]":
    from pytest_mka.evaluation.stored.lookup import find_runs

    runs = find_runs(names, store)
    for run in runs:
        if not run.results.verdicts:
            raise FileError(run.path, "it holds no verdicts. Run pytest with a model first.")
    return [run.results for run in with_splits(runs, splits)]


def with_splits(runs: "Sequence[FoundRun]", splits: Path | None) -> "list[FoundRun]":
    from pytest_mka.analysis.split import resplit
    from pytest_mka.store.splits import read_splits

    if not splits:
        return list(runs)
    split_file, changed = read_splits(splits), []
    for run in runs:
        results, stale = resplit(run.results, split_file)
        if stale:
            output.warn(
                f"{results.run}: stale, and so in no split: {text.criteria(len(stale))} edited or "
                f"added since {splits} was derived, such as {stale[0][0]} [{stale[0][1]}]. "
                "Run `mka split` again."
            )
        changed.append(replace(run, results=results))
    return changed


def refuse_replacing_results(path: Path) -> None:
    """One mistake in the order of the arguments must not cost a run's results."""
    from pytest_mka.store.results_file import read_results

    if path.is_dir():
        raise FileError(path, "this is a folder. Name a file.")
    try:
        read_results(path)
    except FileError:
        return
    raise FileError(path, "it holds a run's results. Name another file to write to.")
