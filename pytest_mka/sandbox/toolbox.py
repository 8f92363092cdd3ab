"""The environment of a sandboxed command, and the `mka` program that it may run."""

import os
import shlex
from collections.abc import Iterable
from pathlib import Path, PurePath

DOCUMENTS = Path(__file__).parent.parent / "documents"

# Loaded by its path, so that the package's neighbours need not be importable or even visible.
_LOAD_AND_RUN = """
import importlib, importlib.util, sys
spec = importlib.util.spec_from_file_location("mka_documents", sys.argv.pop(1) + "/__init__.py")
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
sys.exit(importlib.import_module("mka_documents.commands").main(sys.argv[1:]))
"""


def write_mka(folder: Path, documents: PurePath, python: str) -> None:
    """-P and -s keep it from importing what an agent left in its workspace or home."""
    command = shlex.join([python, "-P", "-s", "-c", _LOAD_AND_RUN, str(documents)])
    folder.mkdir(parents=True, exist_ok=True)
    program = folder / "mka"
    # Chromium fails if its socket's path is long, as one in a room on the host would be.
    program.write_text(f'#!/bin/sh\nTMPDIR=/tmp exec {command} "$@"\n')
    program.chmod(0o755)


def environment(
    *, path: Iterable[str], home: PurePath, tmp: PurePath, cache: PurePath, fault_log: PurePath
) -> dict[str, str]:
    """Nothing here comes from the host's environment, which holds the API keys."""
    return {
        "PATH": os.pathsep.join(path),
        "HOME": str(home),
        "TMPDIR": str(tmp),
        "LANG": "C.UTF-8",
        "TERM": "dumb",
        "MPLBACKEND": "Agg",
        "PYTHONUNBUFFERED": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "MKA_CACHE": str(cache),
        "MKA_FAULT_LOG": str(fault_log),
    }
