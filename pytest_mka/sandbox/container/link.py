"""Our end of the talk with a container's keeper."""

import base64
import json
import os
import selectors
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Any

from pytest_mka import text
from pytest_mka.sandbox.base import SandboxError
from pytest_mka.sandbox.container.engine import ANSWER_SECONDS, Engine


@contextmanager
def started(engine: Engine, arguments: Sequence[str]) -> Iterator["Link"]:
    """`arguments` are those of `run`."""
    name = f"pytest-mka-{uuid.uuid4().hex[:12]}"
    with (
        tempfile.TemporaryFile() as complaints,
        # In its own session, Ctrl-C does not kill it before it has removed the container.
        subprocess.Popen(
            [engine.program, "run", "--interactive", f"--name={name}", *arguments],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=complaints,
            start_new_session=True,
        ) as client,
    ):
        try:
            link = Link(engine, client, complaints)
            # The keeper says that it is ready as it says that a command has ended.
            KeptCommand(link).settle()
            yield link
        finally:
            _stop(engine, client, name)


def _stop(engine: Engine, client: "subprocess.Popen[bytes]", name: str) -> None:
    with suppress(subprocess.TimeoutExpired):
        client.communicate(timeout=30)
    if client.returncode != 0:
        client.kill()
        with suppress(SandboxError):
            engine.ask("rm", "--force", name)


class Link:
    def __init__(self, engine: Engine, client: "subprocess.Popen[bytes]", log: IO[bytes]) -> None:
        assert client.stdin and client.stdout
        self.engine = engine
        self.is_broken = False
        self._input, self._output = client.stdin.fileno(), client.stdout.fileno()
        self._log = log
        self._unfinished = b""

    def start(
        self, argv: Sequence[str], *, stdin: bytes, env: Mapping[str, str], cwd: str
    ) -> "KeptCommand":
        self.send({"argv": argv, "stdin": base64.b64encode(stdin).decode(), "env": env, "cwd": cwd})
        return KeptCommand(self)

    def send(self, request: Mapping[str, Any]) -> None:
        left = memoryview(f"{json.dumps(request)}\n".encode())
        try:
            while left:
                left = left[os.write(self._input, left) :]
        except OSError:
            raise self._broken() from None

    def receive(self, seconds: float) -> list[dict[str, Any]]:
        with selectors.DefaultSelector() as selector:
            selector.register(self._output, selectors.EVENT_READ)
            if not selector.select(seconds):
                return []
        if not (chunk := os.read(self._output, 1 << 16)):
            raise self._broken()
        *lines, self._unfinished = (self._unfinished + chunk).split(b"\n")
        return [json.loads(line) for line in lines]

    def _broken(self) -> SandboxError:
        self.is_broken = True
        self._log.seek(0)
        said = self._log.read().decode(errors="replace").strip()
        return self.engine.fault(said or "the container stopped while it was in use")


class KeptCommand:
    def __init__(self, link: Link) -> None:
        self.stdout, self.stderr = bytearray(), bytearray()
        self._link = link
        self._status: int | None = None
        self._usage = (0, 0)

    def wait(self, seconds: float) -> int | None:
        for news in self._link.receive(seconds):
            self.stdout += base64.b64decode(news.get("stdout", ""))
            self.stderr += base64.b64decode(news.get("stderr", ""))
            self._usage = news.get("usage", self._usage)
            self._status = news.get("status", self._status)
        return self._status

    def usage(self) -> tuple[int, int]:
        return self._usage

    def end(self) -> None:
        if self._status is None and not self._link.is_broken:
            self._link.send({})
            self.settle()

    def settle(self) -> None:
        deadline = time.monotonic() + ANSWER_SECONDS
        while self.wait(1) is None:
            if time.monotonic() > deadline:
                raise self._link.engine.fault(f"no answer in {text.duration(ANSWER_SECONDS)}")
