"""How long to go on with one request that fails, and how long to wait between tries."""

import random
import time

from pytest_mka.common import text
from pytest_mka.models.errors import Outage, RateLimited, TransientError

_OUTAGE_SECONDS = 3 * 60
# Gemini's limit on spending looks back ten minutes, and other projects may share it.
_RATE_LIMIT_SECONDS = 20 * 60
_FIRST_WAIT = 0.5
_LONGEST_WAIT = 30.0
_BILLED_TRIES = 5


class Patience:
    def __init__(self, seconds: float | None) -> None:
        """`seconds` is the user's limit for every kind of fault."""
        self._seconds = seconds
        self._tries = 0
        self._billed = 0
        self._limited_since: float | None = None
        self._down_since: float | None = None

    def wait_after(self, fault: TransientError, last_answer: float) -> float:
        """Seconds, or else `Outage`. A rate limit that lets others through is only a queue, so
        its time counts from the model's `last_answer` to any worker."""
        now = time.time()
        self._tries += 1
        self._billed += bool(fault.tokens)
        if isinstance(fault, RateLimited):
            self._down_since = None
            self._limited_since = since = max(self._limited_since or now, last_answer)
            allowed = _RATE_LIMIT_SECONDS
        else:
            self._down_since = since = self._down_since or now
            allowed = _OUTAGE_SECONDS
        backoff = min(_LONGEST_WAIT, _FIRST_WAIT * 2.0 ** min(self._tries - 1, 10))
        # Jitter keeps workers from returning all at once.
        wait = max(fault.retry_after or 0, backoff * random.uniform(0.5, 1))
        deadline = since + (allowed if self._seconds is None else self._seconds)
        if now + wait > deadline or self._billed >= _BILLED_TRIES:
            why = f"gave up after {text.count(self._tries, 'try', 'tries')}"
            if now + (fault.retry_after or 0) > deadline > now:
                why += f", since it asks for {text.duration(wait)}, which is past --mka-retry-for"
            raise Outage(f"{fault} ({why}). Run again to resume.") from None
        return wait
