"""Show progress while tests run: a panel below pytest's output, or plain lines in a log."""

import os
import threading
import time
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TextIO

from pytest_mka.report.progress import Progress

_PANEL_SECONDS = 0.25
_LOG_SECONDS = 60.0
_ERASE_BELOW, _SAVE, _RESTORE, _DOWN = "\x1b[J", "\x1b7", "\x1b8", "\x1bD"


class LiveView:
    """The `writer` is pytest's. Its own writes must not land on the panel, and there is no public
    way to see them. If its `_file` is ever gone, there are plain lines and no panel."""

    def __init__(self, writer: Any, progress: Progress) -> None:
        self._writer = writer
        self._progress = progress
        self._closed = threading.Event()
        self._lock = threading.RLock()
        self._screen = _Screen(writer._file, self._lock) if hasattr(writer, "_file") else None
        if self._screen:
            writer._file = self._screen
        self._panel = self._screen if self._screen and self._screen.has_panel else None
        self._thread = threading.Thread(target=self._keep_showing, daemon=True)
        self._thread.start()

    def log(self, line: str) -> None:
        """Where there is a panel, it says as much."""
        if not self._panel and not self._closed.is_set():
            with self._lock:
                start = "\n" if self._writer.width_of_current_line else ""
                self._writer.line(f"{start}mka: {line}")
                self._writer.flush()

    def close(self) -> None:
        if not self._closed.is_set():
            self._closed.set()
            self._thread.join()
            if self._screen:
                self._writer._file = self._screen.release()

    def _keep_showing(self) -> None:
        while not self._closed.wait(_PANEL_SECONDS if self._panel else _LOG_SECONDS):
            if self._panel:
                with self._lock:
                    self._panel.show(self._progress.panel(time.time(), self._panel.size.lines // 2))
            else:
                self.log(self._progress.line(time.time()))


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
