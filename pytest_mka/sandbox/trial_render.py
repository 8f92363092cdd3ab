"""Render a small document and a small web page, since a program can be there and not work."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pytest_mka.documents.errors import DocumentError
from pytest_mka.sandbox import document_calls
from pytest_mka.sandbox.base import SandboxError, SandboxFolders, SandboxKind
from pytest_mka.sandbox.scratch import scratch_folder

DOCUMENT, WEB_PAGE = "trial.rtf", "trial.html"
_CONTENTS = {DOCUMENT: r"{\rtf1\ansi A trial.\par}", WEB_PAGE: "<!doctype html><p>A trial.</p>"}
_RENDERED: set[object] = set()


def render_faults(kind: SandboxKind, store: Path | None, names: Sequence[str]) -> list[str | None]:
    """Why each file does not render. It takes seconds, so a process remembers those that did."""

    def fault(name: str) -> str | None:
        key = (type(kind), kind.name, kind.resources, os.environ.get("PATH"), name)
        try:
            if key not in _RENDERED:
                _render(kind, store, name)
        except (DocumentError, SandboxError) as error:
            return str(error)
        _RENDERED.add(key)
        return None

    with ThreadPoolExecutor() as pool:
        return list(pool.map(fault, names))


def _render(kind: SandboxKind, store: Path | None, name: str) -> None:
    with scratch_folder(kind.name, store) as folder:
        (file := Path(folder, name)).write_text(_CONTENTS[name])
        room = SandboxFolders(Path(folder, "room"), read_only={"input": {name: file}})
        with kind.open(room) as sandbox:
            document_calls.view(sandbox, f"input/{name}", [])
