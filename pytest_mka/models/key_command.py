"""A key that expires, from a command of the user's."""

import shlex
import subprocess
import threading
import time
from dataclasses import dataclass, field

from pytest_mka.common.errors import RunStopped
from pytest_mka.common.redaction import redact
from pytest_mka.common.text import one_line

_FRESH_SECONDS = 300
_COMMAND_SECONDS = 60


@dataclass
class KeyCommand:
    line: str = field(repr=False)
    issued: list[str] = field(default_factory=list, repr=False)
    """Every key so far, since a late reply may echo an old one."""
    _stale_at: float = 0
    _running: threading.Lock = field(default_factory=threading.Lock)

    def key(self) -> str:
        with self._running:
            if time.time() >= self._stale_at:
                if (key := self._run()) not in self.issued[-1:]:
                    self.issued.append(key)
                self._stale_at = time.time() + _FRESH_SECONDS
            return self.issued[-1]

    def expire(self) -> None:
        self._stale_at = 0

    def _run(self) -> str:
        try:
            done = subprocess.run(
                shlex.split(self.line),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=_COMMAND_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            problem = f"took over {_COMMAND_SECONDS} s"
        except (OSError, ValueError) as error:
            problem = f"cannot be run ({error})"
        else:
            key = done.stdout.strip()
            if not done.returncode and key.isascii() and len(key.split()) == 1:
                return key
            said = one_line(redact(done.stderr, [*done.stdout.split(), *self.issued]), 300)
            problem = f"ended with status {done.returncode} ({said or 'no message'})"
        raise RunStopped(f"api_key_command {problem}. Make it print the key, and nothing else.")


_COMMANDS: dict[str, KeyCommand] = {}


def key_command(line: str) -> KeyCommand:
    """One for each process, however many clients use it."""
    return _COMMANDS.setdefault(line, KeyCommand(line))
