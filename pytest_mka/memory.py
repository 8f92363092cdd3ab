"""Build many long-lived objects quickly."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collector() -> Iterator[None]:
    """The collector would search a large suite for garbage again and again, for seconds in all.
    What is alive at the end stays out of its sight until `release_to_collector`."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_enabled:
            gc.enable()


def release_to_collector() -> None:
    """For a process that runs one session after another."""
    gc.unfreeze()
