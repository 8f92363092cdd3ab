"""Find which words of a text make up a quote."""

import re
from collections.abc import Sequence

from pytest_mka.common.text import printable
from pytest_mka.documents.matching import GROUPED_NUMBER, Words
from pytest_mka.report.html.drawing.messages import Mark

_SHOWN_CHARACTERS = 200_000
_WORD = re.compile(rf"(?:{GROUPED_NUMBER.pattern}|[^\s,;])+|[,;]")
_WORD_OF_TABLE = re.compile(r"[^\s,;]+|[,;]")


class PlainText:
    def __init__(self, characters: str, *, is_table: bool = False) -> None:
        start = characters[:_SHOWN_CHARACTERS]
        self.shown = printable(start.replace("\r\n", "\n"))
        is_cut = len(start) < len(characters)
        self.notes = [f"Only the first {len(start):,} characters are shown."] if is_cut else []
        word = _WORD_OF_TABLE if is_table else _WORD
        self._found: Sequence[re.Match[str]] = list(word.finditer(self.shown))
        self._words = Words(match[0] for match in self._found)

    def mark(self, quote: str | None) -> Mark:
        found = self._words.find(quote or "")
        return Mark(1, spans=[(self._found[r[0]].start(), self._found[r[-1]].end()) for r in found])
