"""Run a command, and end it at its limits.

Limits are watched from outside, ten times a second. Control groups would be exact, but an ordinary
user or a CI job seldom has one, and the kernel's own limits exempt root or break Chromium.
"""

import os
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

from pytest_mka import limits, text
from pytest_mka.sandbox.base import Completed, Resources, Room, SandboxError

_TICK = 0.1
_STARTED = b"\x06"

# The first byte tells a sandbox that failed to start from a command that failed.
# The limits here only hold what a runaway can do between two ticks.
_PRELUDE = r"""
{ ulimit -c 0; ulimit -f "$1"; [ "$2" = 0 ] || ulimit -u "$2"; echo 1000 >/proc/self/oom_score_adj
} 2>/dev/null
shift 2; printf '\6'; exec "$@"
"""
_THREADS_PER_PROCESS = 16


class Supervisor:
    def __init__(self, resources: Resources, room: Room, *, own_namespace: bool) -> None:
        self._resources = resources
        self._folder = room.folder
        # Outside a user namespace, the kernel would count all of the user's processes.
        self._threads = resources.processes * _THREADS_PER_PROCESS if own_namespace else 0
        self._furnishing = sum(_disk_use(room.workspace / name) for name in room.read_only)
        self._disk_used = self._measure_disk()

    def run(
        self,
        launcher: Sequence[str],
        argv: Sequence[str],
        *,
        stdin: bytes,
        timeout: float,
        env: Mapping[str, str],
        cwd: Path | None = None,
    ) -> Completed:
        largest_file_kb = self._resources.disk // 1024 + 1
        prelude = ["bash", "-c", _PRELUDE, "bash", str(largest_file_kb), str(self._threads)]
        with tempfile.TemporaryFile() as fed:
            fed.write(stdin)
            fed.seek(0)
            try:
                process = subprocess.Popen(
                    [*launcher, *prelude, *argv],
                    stdin=fed,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    env=env,
                    cwd=cwd,
                    start_new_session=True,
                )
            except OSError as error:
                raise SandboxError(f"the sandbox did not start: {error}") from None
        with process, _Output(process) as output:
            try:
                exceeded = self._watch(process, output, timeout)
            finally:
                _kill(process)
            output.drain()
        if not exceeded and not output.stdout.startswith(_STARTED):
            said = text.one_line(output.stderr.decode(errors="replace"), 300)
            raise SandboxError(f"the sandbox did not start: {said}")
        return Completed(
            status=None if exceeded else process.returncode,
            stdout=bytes(output.stdout.removeprefix(_STARTED)),
            stderr=bytes(output.stderr),
            exceeded=exceeded or self._over_disk(),
        )

    def _watch(
        self, process: "subprocess.Popen[bytes]", output: "_Output", timeout: float
    ) -> str | None:
        started = time.monotonic()
        next_look = started + _TICK
        while output.is_open and process.poll() is None:
            output.read(_TICK)
            if len(output.stdout) + len(output.stderr) > limits.COMMAND_OUTPUT_BYTES:
                return f"{text.size(limits.COMMAND_OUTPUT_BYTES)} of output"
            if (now := time.monotonic()) - started > timeout:
                return f"{text.duration(timeout)} of time"
            if now >= next_look:
                if exceeded := self._over_memory_or_processes(process) or self._over_disk():
                    return exceeded
                # In a room with many files, looking must not crowd out the work.
                next_look = time.monotonic() + max(_TICK, 5 * (time.monotonic() - now))
        try:
            process.wait(max(0, timeout - (time.monotonic() - started)))
        except subprocess.TimeoutExpired:
            return f"{text.duration(timeout)} of time"
        return None

    def _over_memory_or_processes(self, process: "subprocess.Popen[bytes]") -> str | None:
        family = _family(process)
        if len(family) > self._resources.processes:
            return text.count(self._resources.processes, "process", "processes")
        memory = 0
        for member in family:
            with suppress(psutil.Error):
                usage = member.memory_info()
                memory += usage.rss - getattr(usage, "shared", 0)
        if memory > self._resources.memory:
            return f"{text.size(self._resources.memory)} of memory"
        return None

    def _over_disk(self) -> str | None:
        """Only growth is stopped, so that a command that frees space can run."""
        before, self._disk_used = self._disk_used, self._measure_disk()
        if self._disk_used > max(before, self._resources.disk):
            return f"{text.size(self._resources.disk)} of disk"
        return None

    def _measure_disk(self) -> int:
        return _disk_use(self._folder) - self._furnishing


class _Output:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self.stdout, self.stderr = bytearray(), bytearray()
        self._selector = selectors.DefaultSelector()
        pipes: list[IO[bytes] | None] = [process.stdout, process.stderr]
        for pipe, buffer in zip(pipes, (self.stdout, self.stderr), strict=True):
            assert pipe
            self._selector.register(pipe, selectors.EVENT_READ, buffer)

    def __enter__(self) -> "_Output":
        return self

    def __exit__(self, *_: object) -> None:
        self._selector.close()

    @property
    def is_open(self) -> bool:
        return bool(self._selector.get_map())

    def read(self, seconds: float) -> None:
        for key, _ in self._selector.select(seconds):
            if chunk := os.read(key.fd, 1 << 16):
                key.data.extend(chunk)
            else:
                self._selector.unregister(key.fileobj)

    def drain(self) -> None:
        """The pipes close when the last process has gone."""
        end = time.monotonic() + 2
        while self.is_open and time.monotonic() < end:
            self.read(_TICK)


def _family(process: "subprocess.Popen[bytes]") -> list[psutil.Process]:
    try:
        parent = psutil.Process(process.pid)
        return [parent, *parent.children(recursive=True)]
    except psutil.Error:
        return []


def _kill(process: "subprocess.Popen[bytes]") -> None:
    for member in _family(process) if process.returncode is None else ():
        with suppress(psutil.Error):
            member.kill()
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


def _disk_use(folder: Path) -> int:
    used, folders = 0, [str(folder)]
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                with suppress(OSError):
                    # Empty files use up a disk too.
                    used += max(4096, entry.stat(follow_symlinks=False).st_blocks * 512)
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
    return used
