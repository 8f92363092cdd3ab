"""What a reader of one file format hands to `mka inspect`."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Part:
    """A page, slide, sheet or other piece of a file that can be asked for by itself."""

    kind: str
    name: str
    lines: Sequence[str]
    """Content, structure and styling, as the grader reads them."""
    text: str = ""
    """The part's own words, with none of ours."""
    hidden: Sequence[str] = ()
    """Passages of `text` that someone who looks at the page does not see."""
    needs_ocr: bool = False
    """It is a scan or a picture, whose words OCR has to find."""


@dataclass(frozen=True)
class Description:
    kind: str
    outline: Sequence[str]
    parts: Sequence[Part]
