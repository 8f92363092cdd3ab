"""Find which words of a page or a text make up a quote."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence

from pytest_mka.common.text import printable
from pytest_mka.documents.matching import folded, pieces
from pytest_mka.report.html.drawing.messages import Mark

_SHOWN_CHARACTERS = 200_000


class Words:
    """They match as they did when the grader's quote was checked."""

    def __init__(self, words: Iterable[str]) -> None:
        self._starts: list[int] = []
        parts, length, last = [], 0, ""
        for word in map(folded, words):
            gap = " " if last.isdecimal() and word[:1].isdecimal() else ""
            parts.append(gap + word)
            self._starts.append(length + len(gap))
            length += len(parts[-1])
            last = word[-1:] or last
        self._text = "".join(parts)
        self._breaks = {*self._starts, length}

    def find(self, quote: str) -> list[range]:
        """The words of each piece between the quote's ellipses. None unless all are there."""
        found, position = [], 0
        for piece in pieces(quote):
            if (start := self._next(piece, position)) is None:
                return []
            position = start + len(piece)
            first, last = (bisect_right(self._starts, at) - 1 for at in (start, position - 1))
            found.append(range(first, last + 1))
        return found

    def _next(self, piece: str, position: int) -> int | None:
        """A match that cuts a word or a number is none: 50 is not on a page that says 1050."""
        while (start := self._text.find(piece, position)) >= 0:
            if self._is_break(start) and self._is_break(start + len(piece)):
                return start
            position = start + 1
        return None

    def _is_break(self, at: int) -> bool:
        if at in self._breaks:
            return True
        pair = self._text[at - 1 : at + 1]
        # Scripts beyond this range, such as Chinese, put no spaces between words.
        return not (pair.isdecimal() or (pair.isalpha() and max(pair) < "\u0e00"))


class PlainText:
    def __init__(self, characters: str) -> None:
        start = characters[:_SHOWN_CHARACTERS]
        self.shown = printable(start.replace("\r\n", "\n"))
        is_cut = len(start) < len(characters)
        self.notes = [f"Only the first {len(start):,} characters are shown."] if is_cut else []
        self._found: Sequence[re.Match[str]] = list(re.finditer(r"[^\s,;]+|[,;]", self.shown))
        self._words = Words(match[0] for match in self._found)

    def mark(self, quote: str | None) -> Mark:
        found = self._words.find(quote or "")
        return Mark(1, spans=[(self._found[r[0]].start(), self._found[r[-1]].end()) for r in found])
