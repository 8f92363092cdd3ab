"""Text for people, and digests for reuse."""

import hashlib
import json
import re
from collections.abc import Mapping

_CANONICAL = json.JSONEncoder(sort_keys=True)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out control codes, so that no text can steer a terminal."""
    return _CONTROL.sub(lambda code: code[0].encode("unicode_escape").decode(), text)


def one_line(text: str, width: int | None = None) -> str:
    line = printable(" ".join(text.split()))
    return line if width is None or len(line) <= width else line[: width - 1] + "…"


def without_middle(text: str, characters: int, advice: str = "") -> str:
    keep = characters // 2
    if (left_out := len(text) - 2 * keep) <= 0:
        return text
    note = f"{left_out:,} characters were cut here. {advice}".strip()
    return f"{text[:keep]}\n[{note}]\n{text[-keep:]}"


def count(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def counts(numbers: Mapping[str, int]) -> str:
    """As in "2 skipped, 1 errored". It leaves out the zeros."""
    return ", ".join(f"{number:,} {name}" for name, number in numbers.items() if number)


def criteria(number: int) -> str:
    return count(number, "criterion", "criteria")


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.3g} s"
    return f"{seconds / 60:.1f} min" if seconds < 5400 else f"{round(seconds / 3600, 1):g} h"


def size(number: float) -> str:
    for unit in ("bytes", "kB", "MB"):
        if number < 1000:
            return f"{number:.3g} {unit}"
        number /= 1024
    return f"{number:.3g} GB"


def slug(text: str) -> str:
    """A short, safe file name that resembles the text."""
    return re.sub(r"[^A-Za-z0-9_.]+", "-", text).strip("-.")[:80] or "x"


def digest(*values: object, length: int = 16) -> str:
    """A fingerprint of JSON values, the same on every machine."""
    return hashlib.sha256(_CANONICAL.encode(values).encode()).hexdigest()[:length]
