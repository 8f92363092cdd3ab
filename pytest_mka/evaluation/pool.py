"""Work on several attempts at once. They mostly wait, so each gets a thread."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress

from pytest_mka.common.cancellation import Cancellation
from pytest_mka.evaluation.run import Evaluated
from pytest_mka.records.results import AttemptId

_GRACE_SECONDS = 2


class AttemptPool:
    """Its threads are daemons, unlike an executor's, so Ctrl-C need not wait for a slow reply."""

    def __init__(self, work: Callable[[AttemptId], Evaluated], size: int) -> None:
        self._work = work
        self._size = size
        self._is_stopped = False
        self._cancellation = Cancellation()
        self._lock = threading.Lock()
        self._futures: dict[AttemptId, Future[Evaluated]] = {}
        self._queue: deque[AttemptId] = deque()
        self._begun: set[AttemptId] = set()
        self._asked_for: set[AttemptId] = set()
        self._ahead: int | None = None
        self._threads: set[threading.Thread] = set()

    @property
    def in_flight(self) -> int:
        return sum(future.running() for future in list(self._futures.values()))

    @property
    def is_abandoned(self) -> bool:
        return self._cancellation.is_forced

    def start(self, attempts: Iterable[AttemptId], ahead: int | None = None) -> None:
        """Queue these. Of those that have not been asked for, at most `ahead` are begun."""
        with self._lock:
            self._ahead = ahead
            for attempt in attempts if self._size > 1 else ():
                if attempt not in self._futures:
                    self._futures[attempt] = Future()
                    self._queue.append(attempt)
            self._add_threads()

    def result(self, attempt: AttemptId) -> Evaluated:
        if self._size == 1 and attempt not in self._futures:
            # In the caller's thread, where debuggers and signals work as usual.
            with self._cancellation.watching():
                evaluated = self._work(attempt)
            self._futures.setdefault(attempt, Future()).set_result(evaluated)
        elif self._size > 1:
            with self._lock:
                self._asked_for.add(attempt)
                if attempt in self._queue or attempt not in self._futures:
                    self._futures.setdefault(attempt, Future())
                    self._queue = deque(
                        [attempt, *(each for each in self._queue if each != attempt)]
                    )
                self._add_threads()
        try:
            return self._futures[attempt].result()
        except KeyboardInterrupt:
            self._cancellation.request(force=True)
            raise

    def cancel(self) -> None:
        """Each attempt ends as soon as it can be resumed without loss."""
        self._cancellation.request(force=False)

    def stop(self, *, wait: bool) -> None:
        """Start nothing more. To `wait` is to let requests in flight end, as they are paid for."""
        if self._is_stopped:
            return
        self._is_stopped, wait = True, wait and not self.is_abandoned
        self._cancellation.request(force=not wait)
        with self._lock:
            threads = list(self._threads)
        with suppress(KeyboardInterrupt):
            for thread in threads if wait else ():
                thread.join()
        self._cancellation.request(force=True)
        deadline = time.monotonic() + _GRACE_SECONDS
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _add_threads(self) -> None:
        while len(self._threads) < self._size and (attempt := self._take()):
            thread = threading.Thread(target=self._serve, args=(attempt,), daemon=True)
            self._threads.add(thread)
            thread.start()

    def _take(self) -> AttemptId | None:
        if not self._queue:
            return None
        is_too_early = self._ahead is not None and len(self._begun - self._asked_for) >= self._ahead
        is_held = is_too_early or self._cancellation.is_requested
        if is_held and self._queue[0] not in self._asked_for:
            return None
        self._begun.add(attempt := self._queue.popleft())
        self._futures[attempt].set_running_or_notify_cancel()
        return attempt

    def _serve(self, attempt: AttemptId | None) -> None:
        while attempt:
            try:
                with self._cancellation.watching():
                    self._futures[attempt].set_result(self._work(attempt))
            except BaseException as error:
                self._futures[attempt].set_exception(error)
            with self._lock:
                if (attempt := self._take()) is None:
                    self._threads.discard(threading.current_thread())
