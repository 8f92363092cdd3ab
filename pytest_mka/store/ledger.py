"""What one invocation has spent, and whether it must stop, shared by its workers."""

import json
from contextlib import suppress
from pathlib import Path

from pytest_mka.errors import RunStopped, writing


class Ledger:
    """A file that every process appends to. Short appends do not interleave."""

    def __init__(self, store: Path, invocation: str, budget: float | None) -> None:
        self._path = store / f".ledger-{invocation}"
        self._budget = budget
        self._read_to = 0
        self._spent: float | None = 0.0
        self._stop: str | None = None

    @property
    def spent(self) -> float | None:
        self._catch_up()
        return self._spent

    @property
    def stop_reason(self) -> str | None:
        self._catch_up()
        return self._stop

    def approve(self) -> None:
        spent = self.spent
        if self._stop:
            raise RunStopped(self._stop)
        if self._budget is None:
            return
        if spent is None:
            raise RunStopped("the server reports no token counts, so --mka-budget cannot be held.")
        if spent >= self._budget:
            raise RunStopped(f"the budget of ${self._budget:g} is spent. Run again to go on.")

    def charge(self, dollars: float | None) -> None:
        self._append({"usd": dollars})

    def stop(self, reason: str) -> None:
        self._stop = self._stop or reason
        # The reason may be that nothing can be written. The others will then find that out too.
        with suppress(RunStopped):
            self._append({"stop": reason})

    def discard(self) -> None:
        with suppress(OSError):
            self._path.unlink()

    def _append(self, entry: dict[str, object]) -> None:
        with writing(self._path), self._path.open("ab", buffering=0) as file:
            file.write(b"\n" + json.dumps(entry).encode() + b"\n")

    def _catch_up(self) -> None:
        try:
            with self._path.open("rb") as file:
                file.seek(self._read_to)
                whole, end, _ = file.read().rpartition(b"\n")
        except OSError:
            return
        self._read_to += len(whole + end)
        # A line without its brace was cut short by a full disk.
        for entry in (json.loads(line) for line in whole.splitlines() if line.endswith(b"}")):
            if "stop" in entry:
                self._stop = self._stop or entry["stop"]
            elif self._spent is not None:
                self._spent = None if entry["usd"] is None else self._spent + entry["usd"]
