"""A command whose processes are children of this one."""

import os
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from pytest_mka.sandbox.base import SandboxError


class HostCommand:
    def __init__(
        self, argv: Sequence[str], *, stdin: bytes, env: Mapping[str, str], cwd: Path
    ) -> None:
        with tempfile.TemporaryFile() as fed:
            fed.write(stdin)
            fed.seek(0)
            try:
                self._process = subprocess.Popen(
                    argv,
                    stdin=fed,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    env=env,
                    cwd=cwd,
                    start_new_session=True,
                )
            except OSError as error:
                raise SandboxError(f"the sandbox did not start: {error}") from None
        assert self._process.stdout and self._process.stderr
        self.stdout, self.stderr = bytearray(), bytearray()
        self._pipes = selectors.DefaultSelector()
        self._pipes.register(self._process.stdout, selectors.EVENT_READ, self.stdout)
        self._pipes.register(self._process.stderr, selectors.EVENT_READ, self.stderr)

    def wait(self, seconds: float) -> int | None:
        if self._pipes.get_map():
            self._read(seconds)
        else:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(seconds)
        return self._process.poll()

    def usage(self) -> tuple[int, int]:
        family, memory = self._family(), 0
        for member in family:
            with suppress(psutil.Error):
                usage = member.memory_info()
                memory += usage.rss - getattr(usage, "shared", 0)
        return len(family), memory

    def end(self) -> None:
        with self._process, self._pipes:
            for member in self._family():
                with suppress(psutil.Error):
                    member.kill()
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            # The pipes close when the last process has gone.
            end = time.monotonic() + 2
            while self._pipes.get_map() and time.monotonic() < end:
                self._read(0.1)

    def _read(self, seconds: float) -> None:
        for key, _ in self._pipes.select(seconds):
            if chunk := os.read(key.fd, 1 << 16):
                key.data.extend(chunk)
            else:
                self._pipes.unregister(key.fileobj)

    def _family(self) -> list[psutil.Process]:
        if self._process.returncode is None:
            with suppress(psutil.Error):
                parent = psutil.Process(self._process.pid)
                return [parent, *parent.children(recursive=True)]
        return []
