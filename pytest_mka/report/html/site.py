"""A report's files on disk. Only what an earlier report listed as its own is ever replaced."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytest_mka.common.errors import FileError

GENERATOR = "pytest-mka report"
_MANIFEST = "written-by-mka.txt"
_HINT = "Name another place for the report."


class Site:
    """One page, and beside it one flat folder with everything else."""

    def __init__(self, out: Path) -> None:
        with _explained(out):
            is_page = out.suffix.lower() in (".html", ".htm")
            self.page = out if is_page else out / "index.html"
            self.folder = self.page.with_name(f"{self.page.stem}_files")
            self._manifest = self.folder / _MANIFEST
            self._refuse_what_is_not_ours()
            self.folder.mkdir(parents=True, exist_ok=True)
            self._manifest.touch()
            self._listed = set(self._manifest.read_text(errors="replace").split())
        self._written: set[str] = set()
        self._lock = threading.Lock()

    def write(self, name: str, content: bytes) -> None:
        path = self.folder / name
        with self._lock, _explained(path):
            if name in self._written:
                return
            if name not in self._listed:
                if path.exists():
                    raise FileError(path, f"no report wrote this file. {_HINT}")
                # Listed first, so that the next report clears up after one that was cut short.
                with self._manifest.open("a") as manifest:
                    manifest.write(f"{name}\n")
            path.unlink(missing_ok=True)
            path.write_bytes(content)
            self._written.add(name)

    def add_picture(self, content: bytes, suffix: str) -> str:
        """Returns its name, which comes from its content."""
        name = f"{hashlib.sha256(content).hexdigest()[:24]}{suffix}"
        self.write(name, content)
        return name

    def finish(self, page: bytes) -> None:
        with _explained(self.page):
            self.page.write_bytes(page)
            stale = self._listed - self._written
            for path in list(self.folder.iterdir()):
                if path.name in stale and path.is_file():
                    path.unlink()
            self._manifest.write_text("".join(f"{name}\n" for name in sorted(self._written)))

    def _refuse_what_is_not_ours(self) -> None:
        if self.page.exists():
            with self.page.open("rb") as file:
                start = file.read(1000)
            if start and f'content="{GENERATOR}"'.encode() not in start:
                raise FileError(self.page, f"this file is not an earlier report. {_HINT}")
        if self.folder.exists() and not self._manifest.exists() and any(self.folder.iterdir()):
            raise FileError(self.folder, f"this folder is not an earlier report's. {_HINT}")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(path, f"cannot write: {error.strerror or error}. {_HINT}") from None
