"""A clock for limits on an agent's time. It leaves out time that is not the agent's."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_BEAT_SECONDS = 0.2
_LONGEST_GAP = 1.0
_QUEUED: ContextVar[float] = ContextVar("queued", default=0.0)


class _Heartbeat:
    """A gap between beats means that the process was stopped, or that its machine was paused."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last: float | None = None
        self._lost = 0.0

    def beat(self) -> float:
        """Returns the time lost so far."""
        with self._lock:
            last, self._last = self._last, time.monotonic()
            if last is None:
                threading.Thread(target=self._keep_beating, daemon=True).start()
            elif self._last - last > _LONGEST_GAP:
                self._lost += self._last - last
            return self._lost

    def _keep_beating(self) -> None:
        # Not time.sleep, which a caller's tests may replace.
        while not threading.Event().wait(_BEAT_SECONDS):
            self.beat()


_heartbeat = _Heartbeat()
os.register_at_fork(after_in_child=lambda: _Heartbeat.__init__(_heartbeat))


def now() -> float:
    return time.monotonic() - excused()


def excused() -> float:
    """The seconds so far in which we did not run, or in which this thread stood in our queues."""
    return _heartbeat.beat() + _QUEUED.get()


@contextmanager
def queueing() -> Iterator[None]:
    started = now()
    try:
        yield
    finally:
        _QUEUED.set(_QUEUED.get() + now() - started)
