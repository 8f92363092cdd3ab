"""Digests that outlive a run, so that gigabytes of inputs are not read on each."""

import time

from pytest_mka.common.folders import Files, file_digest, file_version

# Within one tick of a coarse clock, a file can change again and keep its timestamps.
_SETTLED_NS = 2 * 10**9


class Fingerprints:
    def __init__(self, known: object) -> None:
        self.known: dict[str, object] = known if isinstance(known, dict) else {}
        """For each path, its version and then its digest."""
        self.has_news = False

    def of(self, files: Files) -> dict[str, str]:
        found = {}
        for name, path in files.items():
            now, version = time.time_ns(), file_version(path)
            match self.known.get(str(path)):
                case [*then, str(digest)] if tuple(then) == version:
                    found[name] = digest
                case _:
                    found[name] = file_digest(path)
                    if now - max(version.modified_ns, version.changed_ns) > _SETTLED_NS:
                        self.known[str(path)] = [*version, found[name]]
                        self.has_news = True
        return found
