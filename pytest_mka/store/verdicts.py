"""What judges said of one attempt, and the grader's conversations about it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field

from pytest_mka.records.results import Outcome
from pytest_mka.records.spend import Record, Spend
from pytest_mka.store.attempt import AttemptFolder
from pytest_mka.store.files import read_record, write_record
from pytest_mka.store.transcript import Transcript


class Vote(Outcome):
    """One judge's word on one criterion. The id is for people who read the file."""

    criterion: str


class _Stored(Record):
    format: Literal[1] = 1
    flags: tuple[str, ...] = ()
    ballots: dict[str, Vote] = Field(default_factory=dict)


class VerdictFile:
    """Votes by a key that covers all that shaped them. Those of old keys stay."""

    def __init__(self, attempt: AttemptFolder) -> None:
        self._path = attempt.path / "verdicts.json"
        hint = "Delete it to grade this attempt again."
        self._stored = read_record(self._path, _Stored, hint) or _Stored()

    @property
    def votes(self) -> Mapping[str, Vote]:
        return self._stored.ballots

    @property
    def flags(self) -> tuple[str, ...]:
        return self._stored.flags

    def add(self, votes: Mapping[str, Vote], flags: Iterable[str] = ()) -> None:
        stored = _Stored(
            flags=tuple(dict.fromkeys([*self.flags, *flags])), ballots={**self.votes, **votes}
        )
        if stored != self._stored:
            write_record(self._path, stored)
            self._stored = stored


class _Batch(Record):
    format: Literal[1] = 1
    keys: dict[str, str]
    spend: Spend | None = None
    """Set when the conversation is over."""


@dataclass
class GradingFolder:
    """One conversation of a grader."""

    attempt: AttemptFolder
    path: Path
    _batch: _Batch

    @classmethod
    def all_of(cls, attempt: AttemptFolder, grader: str) -> list["GradingFolder"]:
        files = sorted((attempt.path / "grading" / grader).glob("*/batch.json"))
        batches = ((file, read_record(file, _Batch, "Delete its folder.")) for file in files)
        return [cls(attempt, file.parent, batch) for file, batch in batches if batch]

    @classmethod
    def create(
        cls, attempt: AttemptFolder, grader: str, keys: Mapping[str, str]
    ) -> "GradingFolder":
        parent = attempt.path / "grading" / grader
        number = 1 + max((int(path.name) for path in parent.glob("[0-9]" * 4)), default=0)
        folder = cls(attempt, parent / f"{number:04}", _Batch(keys=dict(keys)))
        write_record(folder.path / "batch.json", folder._batch)
        return folder

    @property
    def keys(self) -> Mapping[str, str]:
        """The key of the vote wanted for each criterion's id."""
        return self._batch.keys

    @property
    def is_open(self) -> bool:
        return self._batch.spend is None

    @property
    def spend(self) -> Spend:
        return self._batch.spend or self.transcript().spend

    def transcript(self) -> Transcript:
        return Transcript(self.path / "transcript.jsonl", self.attempt.images)

    def close(self) -> None:
        self._batch = _Batch(keys=self._batch.keys, spend=self.spend)
        write_record(self.path / "batch.json", self._batch)
