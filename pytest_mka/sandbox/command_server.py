"""A script that is an isolated sandbox's first process, and runs its commands one at a time.

It talks in JSON lines on its standard streams. When its input closes, as it does however pytest
ends, it exits, and the sandbox with it. No command can kill a first process.

There is one of these for each attempt in flight, so it imports as little as it can.
"""

import binascii
import ctypes
import json
import os
import queue
import selectors
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from socket import socket
    from typing import Any

_TICK = 0.05
_CONNECTIONS = 128
_PR_SET_DUMPABLE = 4

requests: "queue.SimpleQueue[dict[str, Any]]" = queue.SimpleQueue()


def listen() -> None:
    try:
        for line in sys.stdin.buffer:
            requests.put(json.loads(line))
    finally:
        os._exit(0)


def tell(**news: object) -> None:
    print(json.dumps(news), flush=True)


class Shell:
    """The bash that runs a command. It waits for `begin`, so it can be started ahead."""

    def __init__(self, call: "dict[str, Any]") -> None:
        self.call = call
        bash, option, script, *arguments = call["argv"]
        held, gate = os.pipe()
        with os.fdopen(held, "rb"):
            self._gate = os.fdopen(gate, "wb")
            self._stdin = os.fdopen(os.memfd_create("stdin"), "w+b")
            wait = f"read -u {held} _; exec {held}<&-; SECONDS=0; "
            self.process = subprocess.Popen(
                [bash, option, wait + script, *arguments],
                stdin=self._stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=[held],
                env=call["env"],
                cwd=call["cwd"],
                start_new_session=True,
            )

    def begin(self, stdin: bytes) -> "subprocess.Popen[bytes]":
        with self._gate, self._stdin:
            self._stdin.write(stdin)
            self._stdin.seek(0)
        return self.process

    def discard(self) -> None:
        with self._gate, self._stdin, self.process:
            self.process.kill()
            self.process.wait()


def serve(exits: int) -> None:
    """Shell calls differ only in their input, so the next one starts while the model thinks."""
    ahead = None
    while True:
        if not (call := requests.get()):
            continue
        stdin = binascii.a2b_base64(call.pop("stdin"))
        if ahead and (ahead.call != call or ahead.process.poll() is not None):
            ahead.discard()
            ahead = None
        tell(status=run((ahead or Shell(call)).begin(stdin), exits))
        try:
            ahead = Shell(call)
        except OSError:
            # The command locked its own folder, which the host unlocks before the next.
            ahead = None


def run(process: "subprocess.Popen[bytes]", exits: int) -> int:
    """Any request that comes meanwhile ends the command."""
    with process, selectors.DefaultSelector() as pipes:
        for name in ("stdout", "stderr"):
            pipes.register(getattr(process, name), selectors.EVENT_READ, name)
        pipes.register(exits, selectors.EVENT_READ)
        next_look = time.monotonic() + _TICK
        while process.returncode is None and requests.empty():
            forward(pipes)
            reap(process, os.WNOHANG)
            if time.monotonic() > next_look:
                tell(usage=usage())
                next_look = time.monotonic() + _TICK
        with suppress(ProcessLookupError):
            os.kill(-1, signal.SIGKILL)
        reap(process, 0)
        pipes.unregister(exits)
        while pipes.get_map():
            forward(pipes)
    return process.returncode if process.returncode >= 0 else 128 - process.returncode


def forward(pipes: selectors.BaseSelector) -> None:
    for key, _ in pipes.select(_TICK):
        if not (chunk := os.read(key.fd, 1 << 16)):
            pipes.unregister(key.fileobj)
        elif key.data:
            tell(**{key.data: binascii.b2a_base64(chunk, newline=False).decode()})


def watch_exits() -> int:
    """A pipe that has something to read whenever a child has exited."""
    exits, written = os.pipe()
    os.set_blocking(written, False)
    signal.set_wakeup_fd(written, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    return exits


def reap(process: "subprocess.Popen[bytes]", options: int) -> None:
    """Orphans become our children too."""
    with suppress(ChildProcessError):
        while (ended := os.waitpid(-1, options))[0]:
            if ended[0] == process.pid:
                process.returncode = os.waitstatus_to_exitcode(ended[1])


def usage() -> tuple[int, int]:
    others = [name for name in os.listdir("/proc") if name.isdecimal() and name != "1"]  # noqa: PTH208
    pages = 0
    for name in others:
        with suppress(OSError, ValueError), open(f"/proc/{name}/statm") as file:  # noqa: PTH123
            _, resident, shared, *_ = map(int, file.read().split())
            pages += resident - shared
    return len(others), pages * os.sysconf("SC_PAGE_SIZE")


def bridge(port: int, path: str) -> None:
    """Lead a loopback port to a Unix socket of the host's."""
    import socket

    def connect() -> "socket.socket":
        outer = socket.socket(socket.AF_UNIX)
        outer.connect(path)
        return outer

    def carry(inner: "socket.socket") -> None:
        with suppress(OSError), inner, connect() as outer:
            inner.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            (back := threading.Thread(target=pump, args=(outer, inner), daemon=True)).start()
            pump(inner, outer)
            back.join()
        free.release()

    def accept() -> None:
        while free.acquire():
            threading.Thread(target=carry, args=(listener.accept()[0],), daemon=True).start()

    try:
        connect().close()
    except OSError as error:
        sys.exit(f"the proxy's Unix socket cannot be reached from inside ({error.strerror})")
    free = threading.Semaphore(_CONNECTIONS)
    listener = socket.create_server(("127.0.0.1", port), backlog=_CONNECTIONS)
    threading.Thread(target=accept, daemon=True).start()


def pump(source: "socket", target: "socket") -> None:
    from socket import SHUT_WR

    buffer = memoryview(bytearray(1 << 18))
    with suppress(OSError):
        while size := source.recv_into(buffer):
            target.sendall(buffer[:size])
    with suppress(OSError):
        target.shutdown(SHUT_WR)


def main() -> None:
    if os.getpid() != 1:
        sys.exit("the sandbox must have processes of its own, and no init")
    # Commands run as the same user. These keep them from our streams, and from interrupting us.
    ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=listen, daemon=True).start()
    if sys.argv[1:]:
        bridge(int(sys.argv[1]), sys.argv[2])
    exits = watch_exits()
    tell(status=0)
    serve(exits)


if __name__ == "__main__":
    main()
