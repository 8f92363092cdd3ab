"""CI ends a job with SIGTERM, which must save as much as Ctrl-C does."""

import signal
import threading
from collections.abc import Callable


def interrupt_on_sigterm() -> Callable[[], None]:
    """Returns what undoes it. A handler of the user's is left alone."""
    is_ours = threading.current_thread() is threading.main_thread()
    if not is_ours or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        return lambda: None
    signal.signal(signal.SIGTERM, _interrupt)
    return _restore


def _restore() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _interrupt(*_: object) -> None:
    # It may come twice, to the process and to its group, and the results must still be written.
    signal.signal(signal.SIGTERM, lambda *_: None)
    raise KeyboardInterrupt
