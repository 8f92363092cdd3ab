"""Call the `documents` package in a sandbox, since the files that it parses are untrusted."""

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
