"""Let as many renders run at once as there are cores, however many attempts are in flight.

LibreOffice and Chromium take a core and hundreds of megabytes each. Dozens at once would run
into their time limits, and so turn a busy machine into errors.
"""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from pytest_mka.common import clock
from pytest_mka.common.cancellation import end_if_cancelled

_RENDERER = re.compile(r"\b(mka +(inspect|render)|soffice|libreoffice|chromium|google-chrome)\b")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


_slots = threading.Semaphore(cores())


def share_cores(processes: int) -> None:
    """This process is one of so many on the machine."""
    global _slots
    _slots = threading.Semaphore(max(1, cores() // processes))


@contextmanager
def slot() -> Iterator[None]:
    slots = _slots
    with clock.queueing():
        while not slots.acquire(timeout=0.2):
            end_if_cancelled()
    try:
        yield
    finally:
        slots.release()


def slot_for(command: str) -> AbstractContextManager[None]:
    """A model's command takes one if it names a renderer."""
    return slot() if _RENDERER.search(command) else nullcontext()
