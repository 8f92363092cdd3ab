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
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    """Reasoning included."""

    @property
    def prompt(self) -> int:
        return self.input + self.cache_read + self.cache_write

    @classmethod
    def total(cls, parts: Iterable[Self | None]) -> Self | None:
        totals = dict.fromkeys(cls.model_fields, 0)
        for part in parts:
            if part is None:
                return None
            totals = {name: number + getattr(part, name) for name, number in totals.items()}
        return cls(**totals)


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
