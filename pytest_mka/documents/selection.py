"""What a caller can ask for: pages, a crop, a sheet, a range."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

from .errors import BadRequest


class Crop(NamedTuple):
    """In fractions of the upright page."""

    left: float = 0
    top: float = 0
    right: float = 1
    bottom: float = 1

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            left, top, right, bottom = map(float, text.strip("[]() ").split(","))
        except ValueError:
            left = top = right = bottom = 0
        if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
            raise BadRequest(
                f"the crop {text!r} is not LEFT,TOP,RIGHT,BOTTOM in fractions from 0 to 1, "
                "with left < right and top < bottom; 0,0,0.5,0.5 is the top left quarter"
            )
        return cls(left, top, right, bottom)

    def pixels(self, width: int, height: int) -> tuple[int, int, int, int]:
        left, top = (
            min(round(self.left * width), width - 1),
            min(round(self.top * height), height - 1),
        )
        right, bottom = round(self.right * width), round(self.bottom * height)
        return left, top, max(right, left + 1), max(bottom, top + 1)


WHOLE = Crop()


@dataclass(frozen=True)
class Selection:
    pages: str | None = None
    sheet: str | None = None
    range: str | None = None

    @property
    def has_cells(self) -> bool:
        return self.sheet is not None or self.range is not None

    def refuse_cells(self) -> None:
        if self.has_cells:
            raise BadRequest("it is not a workbook, so it has no sheets or ranges: use --pages")


def page_number(text: str | None, count: int, noun: str = "page") -> int:
    if text is None:
        text = "1"
    if not re.fullmatch(r"\s*[0-9]{1,9}\s*", text) or not 1 <= int(text) <= count:
        raise BadRequest(f"it has no {noun} {text.strip()}: give a number from 1 to {count}")
    return int(text)


def page_numbers(text: str | None, count: int, noun: str = "page") -> list[int]:
    """The pages of "1-3,7,9-". A span may run past the end."""
    if text is None:
        return list(range(1, count + 1))
    numbers: list[int] = []
    for span in text.split(","):
        if not (match := re.fullmatch(r"\s*([0-9]{1,9})\s*(-\s*([0-9]{0,9}))?\s*", span)):
            raise BadRequest(f"{text!r} is not a list of {noun}s such as 2, 1-3 or 1,4-")
        first = page_number(match[1], count, noun)
        last = int(match[3] or count) if match[2] else first
        if last < first:
            raise BadRequest(f"the span {span.strip()} runs backwards")
        numbers += range(first, min(last, count) + 1)
    return list(dict.fromkeys(numbers))


def spans(numbers: list[int]) -> str:
    """The reverse of `page_numbers`."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] + 1 == number:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)
