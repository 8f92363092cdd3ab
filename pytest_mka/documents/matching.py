"""Compare words as a reader does, ignoring case, whitespace and typography."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise

_VARIANTS = {
    **dict.fromkeys('‘’‚‛′`´“”„‟″«»‹›"', "'"),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff", ""),
    # A reader puts bars between the cells of a row.
    "|": " ",
    "，": ", ",
    "×": "x",
    "⁄": "/",
}
# Space between digits stays, or else the cells 1 and 2 would hold 12.
_IDLE_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_ELLIPSIS = re.compile(r"\[\s*\.(?:\s*\.){2,}\s*\]|\.(?:\s*\.){2,}")
# These become plain digits and letters, which must not lengthen the word before them.
_RAISED = re.compile("[⁰¹²³⁴-⁹]+|[¼-¾⅐-⅞™℠]")
_DASHES = re.compile("--+")
_EMPHASIS = re.compile(
    r"([*_`~])(?<![\w*].)(\1{0,2})(?![\s*])(.{1,500}?)(?<!\s)\1\2(?![\w*])", re.ASCII | re.DOTALL
)

# White space, and a character that normalising leaves in no text.
_NEXT_WORD, _THOUSANDS = "\x1f", "，"
# The commas of 1,200,000, and not those of `[100,200]`, `A1,100` or `7,100,25`.
GROUPED_NUMBER = re.compile(r"[0-9](?<![A-Za-z0-9.,\[].)[0-9]{0,2}(?:,[0-9]{3})+(?!,?[0-9])")
# Other scripts put no space between words, as Chinese, or join particles to them, as Arabic.
_LETTER = r"[^\W\d_\u0590-\u1dff\u2000-\U0010ffff]"
# In JSON, the n of `\n` belongs to no word.
_IN_WORD = rf"(?<={_LETTER})(?<!\\[nrt])(?={_LETTER})"
_IN_NUMBER = "|".join(
    [
        r"(?<=\d)(?=\d)",
        # 12.00 is 12.
        rf"(?<=\d)(?=[.{_THOUSANDS}]\d)(?!\.0+(?!\d))",
        # The year of 14.03.2026 is no fraction.
        rf"(?<=\d[.{_THOUSANDS}])(?=\d)(?!(?<=\.\d\d\.)\d{{4}})",
    ]
)


def folded(text: str) -> str:
    return _IDLE_SPACE.sub("", " ".join(_plain(text).split()))


def pieces(quote: str) -> list[str]:
    """What lies between a quote's ellipses, without quotation marks around the whole."""
    return [piece for piece in _split(quote) if piece]


class Words:
    """Text in which to find quotes. A match that cuts a word or a number is none."""

    def __init__(self, words: Iterable[str]) -> None:
        """They may be longer passages too, if it does not matter where a quote is."""
        self._typed = _NEXT_WORD.join(word.replace(_NEXT_WORD, " ") for word in words)

    def find(self, quote: str) -> list[range]:
        """The words of each piece between the quote's ellipses. None unless all are there."""
        for text in self._readings():
            if found := _find(text, quote):
                return found
        return []

    def _readings(self) -> Iterator[str]:
        yield self._as_typed
        yield self._as_markdown

    @cached_property
    def _as_typed(self) -> str:
        return _searchable(self._typed)

    @cached_property
    def _as_markdown(self) -> str:
        """Empty if it has no marks of emphasis."""
        text, marks = _EMPHASIS.subn(r"\3", self._typed)
        # Once more, for italics within bold.
        return _searchable(_EMPHASIS.sub(r"\3", text)) if marks else ""


def _plain(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _without_variants(_RAISED.sub(r" \g<0>", text)))
    return _DASHES.sub("-", _without_variants(text).casefold())


def _without_variants(text: str) -> str:
    # Many times faster than `str.translate` on text that is not ASCII.
    for variant, plain in _VARIANTS.items():
        text = text.replace(variant, plain)
    return text


def _searchable(text: str) -> str:
    return GROUPED_NUMBER.sub(lambda number: number[0].replace(",", _THOUSANDS), _plain(text))


def _split(quote: str) -> list[str]:
    whole = " ".join(_plain(quote).split()).strip("' ")
    return [piece.strip() for piece in _ELLIPSIS.split(whole)]


def _find(text: str, quote: str) -> list[range]:
    found, position = [], 0
    for pattern in _patterns(quote):
        if not (match := pattern.search(text, position)):
            return []
        position = match.end()
        first = text.count(_NEXT_WORD, 0, match.start())
        found.append(range(first, first + match[0].count(_NEXT_WORD) + 1))
    return found


@lru_cache(maxsize=256)
def _patterns(quote: str) -> list[re.Pattern[str]]:
    parts = _split(quote)
    # An ellipsis may shorten a word, but not a number.
    edges = [f"{_IN_NUMBER}|{_IN_WORD}", *[_IN_NUMBER] * 2 * (len(parts) - 1)]
    edges.append(edges[0])
    return [
        _pattern(piece, before, after)
        for piece, before, after in zip(parts, edges[::2], edges[1::2], strict=True)
        if piece
    ]


def _pattern(piece: str, no_start: str, no_end: str) -> re.Pattern[str]:
    def either_comma(character: str) -> str:
        return f"[,{_THOUSANDS}]" if character == "," else re.escape(character)

    piece = _IDLE_SPACE.sub("", piece)
    # The first character comes before the test of its edge, so that `re` can skip ahead to it.
    steps = [either_comma(piece[0]), f"(?<=(?!{no_start}).)"]
    for last, character in pairwise(piece):
        if character == " ":
            steps.append(r"\s+")
        elif last == " " or (last + character).isdecimal():
            steps.append(either_comma(character))
        else:
            steps.append(rf"\s*{either_comma(character)}")
    return re.compile(f"{''.join(steps)}(?!{no_end})")
