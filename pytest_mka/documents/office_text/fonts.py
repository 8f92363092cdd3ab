"""The resolved look of a run of text."""

from collections.abc import Sequence
from dataclasses import dataclass

from .markup import Node, first, having
from .theme import NO_FILL, Colour, Fill, Theme
from .wording import label, listed, pt, when

SMALLEST_LEGIBLE_POINTS = 4
# The largest difference in any channel at which two colours still look alike.
_INDISTINCT = 0.05


@dataclass(frozen=True)
class Font:
    typeface: str = ""
    size: float | None = None
    ink: Fill | None = None
    traits: tuple[str, ...] = ()
    highlight: Colour | None = None
    vanished: bool = False

    def __str__(self) -> str:
        return listed(
            self.typeface and label(self.typeface),
            "" if self.size is None else pt(self.size),
            self.ink.words if self.ink else "",
            *self.traits,
            when(self.highlight, f"highlighted {self.highlight}"),
            by=" ",
        )

    def concealment(self, background: Colour | None) -> str:
        """Why text in this font cannot be seen on the background; empty when it can."""
        if self.vanished:
            return "formatted as hidden"
        if self.size is not None and self.size < SMALLEST_LEGIBLE_POINTS:
            return "too small to read"
        if "outlined" in self.traits or self.ink is None:
            return ""
        colour, background = self.ink.colour, self.highlight or background
        if self.ink == NO_FILL or (colour and colour.alpha < _INDISTINCT):
            return "transparent"
        if colour and background and colour.over(background).distance(background) < _INDISTINCT:
            return f"same colour as its background {background}"
        return ""


def drawing_font(chain: Sequence[Node], theme: Theme) -> Font:
    """The font that a chain of a:rPr and a:defRPr gives, nearest first."""
    size, shift = having("sz", chain), having("baseline", chain).fraction("baseline")
    capitals = having("cap", chain).get("cap")
    traits = {
        "bold": having("b", chain).flag("b"),
        "italic": having("i", chain).flag("i"),
        "underlined": having("u", chain).flag("u"),
        "struck through": having("strike", chain).get("strike", "noStrike") != "noStrike",
        "all caps": capitals == "all",
        "small caps": capitals == "small",
        "superscript": shift > 0,
        "subscript": shift < 0,
        "outlined": bool(first(link.find("ln") for link in chain).find("solidFill")),
    }
    typeface = having("typeface", (link.find("latin") for link in chain)).get("typeface")
    return Font(
        theme.typeface(typeface),
        size.points("sz", 100) if size else None,
        theme.fill(chain),
        tuple(name for name, present in traits.items() if present),
        theme.colour(first(link.find("highlight") for link in chain)),
    )
