"""Compare words as a reader does, ignoring case, whitespace and typography."""

import re
import unicodedata

_VARIANTS = str.maketrans(
    {
        **dict.fromkeys('‘’‚‛′`´“”„‟″«»‹›"', "'"),
        **dict.fromkeys("‐‑‒–—―−", "-"),
        **dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff"),
        # A reader puts bars between the cells of a row.
        "|": " ",
        "×": "x",
        "⁄": "/",
    }
)
# Space between digits stays, or else the cells 1 and 2 would hold 12.
_IDLE_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_ELLIPSIS = re.compile(r"\[\.{3,}\]|\.{3,}")


def folded(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.translate(_VARIANTS)).translate(_VARIANTS)
    return _IDLE_SPACE.sub("", " ".join(text.casefold().split())).replace("--", "-")


def pieces(quote: str) -> list[str]:
    """What lies between a quote's ellipses, without quotation marks around the whole."""
    return [piece for piece in _ELLIPSIS.split(folded(quote).strip("'")) if piece]


def holds(folded_text: str, wanted: list[str]) -> bool:
    position = 0
    for piece in wanted:
        if (position := folded_text.find(piece, position)) < 0:
            return False
        position += len(piece)
    return True
