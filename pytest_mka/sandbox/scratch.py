"""Folders for sandboxes that keep nothing.

A container engine in a virtual machine, such as Colima, may see only the home folder.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

_ON_THE_HOST = ("bubblewrap", "none")


def scratch_folder(kind: str, beside: Path | None = None) -> TemporaryDirectory[str]:
    """For a sandbox of this kind. `beside` is a place that it must see anyway, like the store."""
    if kind in _ON_THE_HOST or (kind == "auto" and sys.platform == "linux"):
        return TemporaryDirectory(prefix="mka-")
    with suppress(OSError):
        place = beside or Path.home() / ".cache"
        nearest = next(folder for folder in (place, *place.parents) if os.path.isdir(folder))  # noqa: PTH112
        return TemporaryDirectory(prefix=".mka-", dir=nearest)
    return TemporaryDirectory(prefix="mka-")
