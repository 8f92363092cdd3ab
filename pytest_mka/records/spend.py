"""What work cost. A total with an unknown part is unknown."""

from collections.abc import Iterable
from typing import Self, TypeVar

from pydantic import BaseModel, ConfigDict

_Number = TypeVar("_Number", int, float)


class Record(BaseModel):
    """An immutable value that is stored as JSON."""

    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)


class Tokens(Record):
    """Disjoint buckets: each token is in exactly one."""

    input: int = 0
    cache_read: int | None = 0
    """None if the server does not say. Whatever it cached is then counted as `input`."""
    cache_write: int = 0
    output: int = 0
    """Reasoning included."""

    @property
    def prompt(self) -> int:
        return self.input + (self.cache_read or 0) + self.cache_write

    @classmethod
    def total(cls, parts: Iterable[Self | None]) -> Self | None:
        """Some servers mention their cache only when it is hit, so one mention is enough."""
        known = []
        for part in parts:
            if part is None:
                return None
            known.append(part)
        reads = [part.cache_read for part in known if part.prompt]
        return cls(
            input=sum(part.input for part in known),
            cache_read=None if set(reads) == {None} else sum(filter(None, reads)),
            cache_write=sum(part.cache_write for part in known),
            output=sum(part.output for part in known),
        )


class Spend(Record):
    turns: int | None = None
    seconds: float | None = None
    tokens: Tokens | None = None
    cost_usd: float | None = None

    @staticmethod
    def total(spends: Iterable["Spend"]) -> "Spend":
        parts = list(spends)
        return Spend(
            turns=known_sum(part.turns for part in parts),
            seconds=known_sum(part.seconds for part in parts),
            tokens=Tokens.total(part.tokens for part in parts),
            cost_usd=known_sum(part.cost_usd for part in parts),
        )


def known_sum(numbers: Iterable[_Number | None]) -> _Number | None:
    total: _Number = 0
    for number in numbers:
        if number is None:
            return None
        total += number
    return total
