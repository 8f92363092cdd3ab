"""Resume by replay.

Stirrup saves its own state only when it is interrupted politely. But its loop does the same
whenever it gets the same replies and results. So a resumed attempt runs it from the start, and
gives it the stored ones, which cost nothing, until they run out.
"""

from collections import deque
from typing import TypeVar

from pytest_mka.common.errors import MkaError
from pytest_mka.store.files import RESTORE
from pytest_mka.store.transcript import Aside, Entry, Transcript

OVERFLOW = "The request was too large, so Stirrup drops a turn and asks for a summary."
NO_SUMMARY = "Stirrup asked for a summary, and the reply held none."

_Kind = TypeVar("_Kind", bound=Entry)


class Replay:
    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        # Other asides are requests that our client tried again, which Stirrup never saw.
        self._stored = deque(
            entry
            for entry in transcript.entries
            if not isinstance(entry, Aside) or entry.why in (OVERFLOW, NO_SUMMARY)
        )
        self._overflows = 0
        self.is_all_replay = True
        """Whether this process has added nothing yet."""

    def peek(self, *kinds: type[_Kind]) -> _Kind | None:
        """The next stored step, or None once the replay is over."""
        if not self._stored:
            return None
        if isinstance(entry := self._stored[0], kinds):
            return entry
        raise MkaError(f"Stirrup does not repeat the steps in this transcript. {RESTORE}")

    def take(self, *kinds: type[_Kind]) -> _Kind | None:
        if entry := self.peek(*kinds):
            self._stored.popleft()
        return entry

    def record(self, entry: _Kind) -> _Kind:
        for _ in range(self._overflows):
            self.transcript.append(Aside(why=OVERFLOW))
        self.transcript.append(entry)
        self._overflows, self.is_all_replay = 0, False
        return entry

    def note_overflow(self) -> None:
        """It is stored with the next step. If Stirrup gives up instead, a rerun asks again."""
        self._overflows += 1
