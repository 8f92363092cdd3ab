"""Find and read the results that a command's RUN argument names."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_mka.common.errors import FileError, SettingsError, suggest
from pytest_mka.common.text import slug
from pytest_mka.records.results import Results
from pytest_mka.store.files import read_record
from pytest_mka.store.project import project_setting
from pytest_mka.store.run import RESULTS
from pytest_mka.tasks.layout import STORE_MARKER

_BY_GRADER = "by-grader"
_HINT = "Name a run's results.json or a file from --mka-json; running pytest again rewrites those."


@dataclass(frozen=True)
class FoundRun:
    results: Results
    path: Path
    store: Path
    """What the attempts' folders are relative to."""


def read_results(path: Path) -> Results:
    """From a results file, or from a run's folder."""
    path = path / RESULTS if path.is_dir() else path
    if (results := read_record(path, Results, _HINT)) is None:
        raise FileError(path, f"there is no such file. {_HINT}")
    rows = Counter((v.task, v.repeat, v.criterion) for v in results.verdicts)
    for (task, repeat, criterion), number in rows.items():
        if number > 1:
            raise FileError(
                path,
                f"{task} [{criterion}] has {number} verdicts in repeat {repeat}. "
                "Keep one, or give each its own `repeat`.",
            )
    return results


def read_run(run: str | Path, store: str | Path | None = None) -> Results:
    """The results that `mka score RUN --store=STORE` reads."""
    return find_run(str(run), Path(store) if store else None).results


def find_run(argument: str, store: Path | None = None) -> FoundRun:
    """By a results file, a run's folder, a run's name, or NAME@GRADER."""
    store = store or default_store()
    path = next(filter(os.path.isfile, _candidates(argument, store)), None)
    if path is None:
        raise _not_found(argument, store)
    results = read_results(path)
    if path.parent.name == _BY_GRADER:
        results = results.model_copy(update={"run": f"{results.run}@{path.stem}"})
    holders = (folder for folder in path.resolve().parents if (folder / STORE_MARKER).exists())
    return FoundRun(results, path, next(holders, store))


def find_runs(arguments: Sequence[str], store: Path | None = None) -> list[FoundRun]:
    """Runs that share a name, as last week's and today's do, go by their arguments instead."""
    store = store or default_store()
    found = [find_run(argument, store) for argument in arguments]
    for path, number in Counter(run.path.resolve() for run in found).items():
        if number > 1:
            raise SettingsError(f"{path} is named {number} times. Name each run once.")
    names = Counter(run.results.run for run in found)
    return [
        FoundRun(run.results.model_copy(update={"run": argument}), run.path, run.store)
        if names[run.results.run] > 1
        else run
        for argument, run in zip(arguments, found, strict=True)
    ]


def default_store() -> Path:
    """Where pytest, started in the current folder, would keep its runs."""
    project, configured = project_setting(Path.cwd(), "mka_store")
    return project / Path(configured or "mka-results").expanduser()


def _candidates(argument: str, store: Path) -> Iterator[Path]:
    yield Path(argument)
    yield Path(argument, RESULTS)
    yield store / argument / RESULTS
    name, at, grader = argument.rpartition("@")
    if at:
        for folder in (Path(name), store / name):
            yield folder / _BY_GRADER / f"{slug(grader)}.json"


def _not_found(argument: str, store: Path) -> SettingsError:
    runs = sorted(path.parent.name for path in store.glob(f"*/{RESULTS}"))
    name, _, grader = argument.rpartition("@")
    if name in runs:
        graders = sorted(path.stem for path in (store / name / _BY_GRADER).glob("*.json"))
        return SettingsError(f"{grader!r} has not graded {name}. {suggest(grader, graders)}")
    hint = suggest(argument, runs) if runs else "It holds no runs: name another with --store."
    return SettingsError(f"{argument!r} is neither a results file nor a run in {store}. {hint}")
