"""Faults whose message is written for the user, and is shown without a traceback."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path


class MkaError(Exception):
    """Something could not be done. It is never a verdict on the agent's work."""


class FileError(MkaError):
    """A file that the user wrote or stored cannot be used."""

    others: "Sequence[FileError]" = ()
    """Further mistakes that were found along with this one."""

    def __init__(self, file: Path, problem: str, place: str | None = None) -> None:
        super().__init__(f"{file}, {place}: {problem}" if place else f"{file}: {problem}")
        self.file, self.place, self.problem = file, place, problem

    def __reduce__(self) -> tuple[object, ...]:
        """So that it can come back from a pool of processes."""
        return type(self), (self.file, self.problem, self.place)


class TaskError(FileError):
    """A task cannot be found or read."""


class OptionError(MkaError):
    """An option or ini setting is wrong."""

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option
        """Its keyword, such as `max_turns`, if one option is to blame."""


class SetupError(MkaError):
    """The machine lacks something that the work needs, such as a key. Nothing has been spent."""


class RunStopped(MkaError):
    """No further attempt can succeed either, so the whole run stops, resumably."""


class Unwritable(FileError, RunStopped):
    """Work that cannot be saved is not worth paying for."""


class GuessedEncodingWarning(UserWarning):
    """A file that the user wrote is not in Unicode, so some of its letters may be misread."""


class UnreadColumnWarning(UserWarning):
    """A rubric's sheet has a column that we do not know, and that may matter."""


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unwritable(
            path,
            f"cannot write: {error.strerror or error}. Free some space or fix the permissions, "
            "and run again: the work so far is kept.",
        ) from None


@contextmanager
def blaming(option: str) -> Iterator[None]:
    """Whatever is wrong within is wrong with this option."""
    try:
        yield
    except MkaError as error:
        raise OptionError(str(error), getattr(error, "option", None) or option) from None


def suggest(word: str, known: Iterable[str]) -> str:
    """The hint for an unknown name: the nearest known one, or else all of them."""
    names = list(known)
    if nearest := get_close_matches(word.lower(), names, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Use one of: {', '.join(names)}."
