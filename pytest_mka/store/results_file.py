"""Read a file of results."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from pytest_mka.common.errors import FileError
from pytest_mka.records.results import Results
from pytest_mka.store.files import read_record
from pytest_mka.store.run import RESULTS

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
