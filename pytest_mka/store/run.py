"""A run's folder: its attempts and its results."""

import re
import time
import uuid
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from pytest_mka.common.errors import SettingsError, writing
from pytest_mka.common.text import digest, slug
from pytest_mka.records.results import Results
from pytest_mka.store.attempt import AttemptFolder
from pytest_mka.store.files import (
    FORMAT,
    Damaged,
    locked,
    read_record,
    to_json,
    write_atomically,
)
from pytest_mka.tasks.layout import STORE_MARKER

RESULTS = "results.json"


def valid_run_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.+@-]*", name) or len(name.encode()) > 200:
        raise SettingsError(f"{name!r} cannot name a folder. Try {slug(name)!r}.")
    return name


@dataclass(frozen=True)
class RunFolder:
    store: Path
    name: str

    @property
    def path(self) -> Path:
        return self.store / self.name

    def create(self) -> None:
        """The marker keeps pytest from collecting the code that agents leave in the store."""
        if not (self.store / STORE_MARKER).exists():
            write_atomically(self.store / STORE_MARKER, f'{{"format": {FORMAT}}}\n'.encode())
        with writing(self.path):
            self.path.mkdir(exist_ok=True)

    def attempt(self, task: str, repeat: int, key: str) -> AttemptFolder:
        return AttemptFolder(self._slot(task, repeat) / key, repeat)

    def lock(self, task: str, repeat: int) -> AbstractContextManager[None]:
        return locked(self._slot(task, repeat).with_suffix(".lock"))

    def set_aside(self, task: str, repeat: int) -> None:
        slot = self._slot(task, repeat)
        if not slot.exists():
            return
        shelf = self.path / "set-aside" / slot.parent.name
        with self.lock(task, repeat), writing(shelf):
            shelf.mkdir(parents=True, exist_ok=True)
            slot.rename(shelf / f"{slot.name}-{_now()}")

    def update_results(self, grader: str, update: Callable[[Results | None], Results]) -> None:
        """Each grader's results are kept. results.json is a copy of the latest."""
        path = self.path / "by-grader" / f"{slug(grader)}.json"
        with locked(self.path / ".results.lock"):
            try:
                before = read_record(path, Results, "")
            except Damaged:
                # It only sums up the attempts, so it can be made again.
                before = None
                with writing(path):
                    path.rename(path.with_suffix(f".damaged-{_now()}"))
            content = to_json(update(before), indent=1)
            write_atomically(path, content)
            write_atomically(self.path / RESULTS, content)

    def _task(self, task: str) -> Path:
        """The digest tells apart ids that differ only in what a file name cannot hold."""
        return self.path / "attempts" / f"{slug(task)}-{digest(task, length=8)}"

    def _slot(self, task: str, repeat: int) -> Path:
        return self._task(task) / f"r{repeat}"


def _now() -> str:
    return f"{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{uuid.uuid4().hex[:6]}"
