"""Call the `documents` package in a sandbox, since the files that it parses are untrusted.

Short plain text is read here instead: it needs no parser, and starting a sandbox would take ten
times as long as the rest of a grading.
"""

import json
from collections.abc import Sequence
from typing import Any

from pytest_mka.common import limits
from pytest_mka.common.text import one_line
from pytest_mka.documents.errors import BadRequest, RendererError, Unreadable
from pytest_mka.sandbox import renders
from pytest_mka.sandbox.base import Completed, Sandbox

_VIEW = 'out=$(mktemp) && "$0" view --out "$out" "$@" && cat "$out"; s=$?; rm -f "$out"; exit $s'


def ask(sandbox: Sandbox, *arguments: str, stdin: object = None) -> Any:
    """Run one of its commands that print JSON."""
    return json.loads(_output(run(sandbox, [sandbox.mka, *arguments], json.dumps(stdin).encode())))


def survey(sandbox: Sandbox, folder: str) -> list[dict[str, Any]]:
    """Convert the files of a read-only folder ahead, and say what is in them."""
    from pytest_mka.documents import formats, preparing

    here = sandbox.room.workspace / folder
    if all(formats.is_plain_text(here / name) for name in sandbox.room.read_only[folder]):
        return preparing.survey(here)
    return list(ask(sandbox, "prepare", folder)["files"])


def search(sandbox: Sandbox, file: str, wanted: Sequence[str]) -> list[bool | None]:
    """Whether each quote is in a file of a read-only folder."""
    from pytest_mka.documents import formats, quotes

    if formats.is_plain_text(here := sandbox.room.workspace / file):
        return quotes.search(here, wanted)
    return list(ask(sandbox, "quotes", "--", file, stdin=wanted))


def view(sandbox: Sandbox, arguments: Sequence[str]) -> tuple[dict[str, Any], bytes]:
    """Facts about a picture, and its bytes. They come by pipe, so the host opens no file."""
    argv = ["sh", "-c", _VIEW, sandbox.mka, *arguments]
    facts, _, picture = _output(run(sandbox, argv)).partition(b"\n")
    return json.loads(facts), picture


def run(sandbox: Sandbox, argv: Sequence[str], stdin: bytes = b"") -> Completed:
    with renders.slot():
        return sandbox.run(argv, stdin=stdin, timeout=limits.DOCUMENT_SECONDS)


def _output(done: Completed) -> bytes:
    if done.status == 0:
        return done.stdout
    if done.exceeded:
        raise RendererError(f"reading the file took more than the limit of {done.exceeded}")
    said = one_line(done.stderr.decode(errors="replace")[-1500:])
    for error in (BadRequest, Unreadable):
        if done.status == error.exit_status:
            raise error(said)
    raise RendererError(said or f"the renderer ended with status {done.status}")
