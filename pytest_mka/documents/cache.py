"""Results kept by the content of the file that they were made from."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any


def folder_for(path: Path, *also: str) -> Path:
    """The folder for what is made from this file. `also` is whatever else shapes the results."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(ascii((_code_version(), path.suffix.lower(), also)).encode())
    folder = _root() / digest.hexdigest()[:32]
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _root() -> Path:
    if named := os.environ.get("MKA_CACHE"):
        return Path(named).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mka" / "documents"


@cache
def _code_version() -> str:
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return repr([(status.st_size, int(status.st_mtime)) for status in map(Path.stat, sources)])


@contextmanager
def locked(target: Path) -> Iterator[None]:
    from filelock import FileLock

    with FileLock(f"{target}.lock"):
        yield


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="mka-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def publish(made: Path, target: Path) -> None:
    """Move a file into the cache so that nobody sees it half written."""
    arriving = target.with_name(f"{target.name}.{os.getpid()}.part")
    shutil.move(made, arriving)
    arriving.replace(target)


def kept_file(target: Path, make: Callable[[Path], object]) -> Path:
    """`target`, which `make` writes once, however many processes ask for it."""
    if not target.exists():
        with locked(target), scratch() as folder:
            if not target.exists():
                make(folder / target.name)
                publish(folder / target.name, target)
    return target


def kept_json(target: Path, make: Callable[[], Any]) -> Any:
    kept_file(target, lambda path: path.write_text(json.dumps(make()), encoding="ascii"))
    return json.loads(target.read_bytes())
