"""Digests that outlive a run, so that gigabytes of inputs are not read on each."""

import json
import time
from contextlib import suppress
from pathlib import Path

from pytest_mka.common.errors import MkaError
from pytest_mka.common.folders import Files, file_digest, file_version
from pytest_mka.store.files import write_atomically

# Within one tick of a coarse clock, a file can change again and keep its timestamps.
_SETTLED_NS = 2 * 10**9


class DigestCache:
    def __init__(self, store: Path) -> None:
        self._path = store / ".digests"
        self._known: dict[str, object] = {}
        """For each path, its version and then its digest."""
        self._has_news = False
        with suppress(OSError, ValueError, TypeError):
            self._known.update(json.loads(self._path.read_bytes()))

    def of(self, files: Files) -> dict[str, str]:
        found = {}
        for name, path in files.items():
            now, version = time.time_ns(), file_version(path)
            match self._known.get(str(path)):
                case [*then, str(digest)] if tuple(then) == version:
                    found[name] = digest
                case _:
                    found[name] = file_digest(path)
                    if now - max(version.modified_ns, version.changed_ns) > _SETTLED_NS:
                        self._known[str(path)] = [*version, found[name]]
                        self._has_news = True
        return found

    def forget(self) -> None:
        self._known, self._has_news = {}, True

    def save(self) -> None:
        if self._has_news:
            # Without it, the next run is only slower.
            with suppress(MkaError):
                write_atomically(self._path, json.dumps(self._known).encode())
