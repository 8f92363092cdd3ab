"""Show progress while tests run: a panel below pytest's output, or plain lines in a log."""

import os
import threading
import time
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

import pytest

from pytest_mka.analysis.wsr import AttemptId
from pytest_mka.records.results import Verdict
from pytest_mka.report.progress import Progress
from pytest_mka.store.ledger import Tail

_PANEL_SECONDS = 0.25
_LOG_SECONDS = 60.0
_ERASE_BELOW, _SAVE, _RESTORE, _DOWN = "\x1b[J", "\x1b7", "\x1b8", "\x1bD"


class LiveView:
    def __init__(self, config: pytest.Config, ledger: Path, attempts: int) -> None:
        self._terminal = config.pluginmanager.get_plugin("terminalreporter") if attempts else None
        self._tail = Tail(ledger)
        self._progress = Progress(attempts, time.time())
        self._closed = threading.Event()
        self._lock = threading.RLock()
        if self._terminal:
            # pytest has no public way to see its own writes, which must not land on the panel.
            self._writer = config.get_terminal_writer()
            self._screen = _Screen(self._writer._file, self._lock)
            vars(self._writer)["_file"] = self._screen
            self._thread = threading.Thread(target=self._keep_showing, daemon=True)
            self._thread.start()

    def finished(self, attempt: AttemptId, verdicts: Sequence[Verdict]) -> None:
        if not self._terminal or self._closed.is_set():
            return
        with self._lock:
            self._progress.update(self._tail.events())
            line = self._progress.finish(attempt, verdicts, time.time())
            if line and not self._screen.has_panel:
                self._log(line)

    def close(self) -> None:
        if self._terminal and not self._closed.is_set():
            self._closed.set()
            self._thread.join()
            self._writer._file = self._screen.release()

    def _keep_showing(self) -> None:
        screen = self._screen
        while not self._closed.wait(_PANEL_SECONDS if screen.has_panel else _LOG_SECONDS):
            with self._lock:
                self._progress.update(self._tail.events())
                if screen.has_panel:
                    screen.show(self._progress.panel(time.time(), screen.size.lines // 2))
                else:
                    self._log(self._progress.line(time.time()))

    def _log(self, line: str) -> None:
        self._writer.line(("\n" if self._writer.width_of_current_line else "") + f"mka: {line}")
        self._writer.flush()


class _Screen:
    """Stands in for pytest's output file, and reaches the terminal while tests are captured."""

    def __init__(self, original: TextIO, lock: "threading.RLock") -> None:
        self._original = self._file = original
        self._lock = lock
        self._is_showing = False
        original.flush()
        with suppress(OSError, ValueError, AttributeError):
            if original.fileno() == 1:
                self._file = os.fdopen(os.dup(1), "w", encoding=original.encoding)
        is_plain = os.environ.get("TERM") == "dumb" or bool(os.environ.get("CI"))
        self.has_panel = self._file.isatty() and not is_plain

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    @property
    def size(self) -> os.terminal_size:
        columns, lines = os.get_terminal_size(self._file.fileno())
        return os.terminal_size((columns or 80, lines or 24))

    def write(self, text: str) -> None:
        with self._lock:
            self._file.write(_ERASE_BELOW * self._is_showing + text)
            self._file.flush()
            self._is_showing = False

    def show(self, lines: Sequence[str]) -> None:
        """The cursor ends where it was, in the middle of pytest's line."""
        make_room = _DOWN * len(lines) + f"\x1b[{len(lines)}A"
        body = "".join(f"\r\n{_fitted(line, self.size.columns - 1)}" for line in lines)
        shown = body.encode(self._file.encoding, "replace").decode(self._file.encoding)
        self._file.write(f"{_ERASE_BELOW}{make_room}{_SAVE}{shown}{_RESTORE}")
        self._file.flush()
        self._is_showing = True

    def release(self) -> TextIO:
        self.write("")
        if self._file is not self._original:
            self._file.close()
        return self._original


def _fitted(line: str, columns: int) -> str:
    """A line that wrapped would move the cursor."""
    for length, character in enumerate(line):
        columns -= 2 if unicodedata.east_asian_width(character) in "WF" else 1
        if columns < 0:
            return line[:length]
    return line
