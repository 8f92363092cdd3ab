"""Turn rubric lines, as any reader found them, into valid criteria."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_mka.common import limits
from pytest_mka.common.errors import FileError, suggest
from pytest_mka.common.text import digest
from pytest_mka.tasks.task import ANSWER, SPLITS, Criterion, Split

FIELDS = ("id", "text", "reference", "weight", "split", "tags", "target", "check")
LIST_FIELDS = ("tags", "target")
_LOOKALIKES = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{FULLWIDTH FULL STOP}", "--.")


@dataclass(frozen=True)
class RubricLine:
    """One criterion as it was typed."""

    file: Path
    place: str
    values: Mapping[str, str]
    lists: Mapping[str, Sequence[str]]
    places: Mapping[str, str]
    """Where single fields are, when that is more exact than `place`."""
    is_penalty: bool = False
    """Whether it is called one, whatever the sign of its weight."""

    def get(self, name: str) -> str | None:
        return self.values.get(name, "").strip() or None

    def error(self, name: str, problem: str) -> FileError:
        return FileError(self.file, problem, self.places.get(name, self.place))


def build_rubric(
    file: Path, lines: Sequence[RubricLine], *, open_scale: bool
) -> tuple[Criterion, ...]:
    if not lines:
        raise FileError(file, "the rubric is empty. Add a criterion with a text and a weight.")
    if len(lines) > limits.CRITERIA:
        raise FileError(
            file, f"the rubric has more than {limits.CRITERIA:,} criteria. Split the task."
        )
    criteria: dict[str, Criterion] = {}
    errors = []
    for line in lines:
        try:
            criterion = _criterion(line, open_scale)
            _refuse_duplicate(line, criteria.get(criterion.id))
            criteria[criterion.id] = criterion
        except FileError as error:
            errors.append(error)
    if errors:
        errors[0].others = errors[1:]
        raise errors[0]
    if all(criterion.is_penalty for criterion in criteria.values()):
        raise FileError(file, "every criterion is a penalty. Add one with a positive weight.")
    return tuple(criteria.values())


def split_list(text: str) -> list[str]:
    return [item for part in re.split(r"[,;|\n]", text.strip("[] ")) if (item := part.strip())]


def parse_number(text: str) -> float | None:
    """A number with a decimal point or comma. `1,000` could be either, so it is none."""
    text = text.strip().translate(_LOOKALIKES)
    if not re.fullmatch(r"[+-]?(\d+(\.\d*|,\d{1,2})?|\.\d+)([eE][+-]?\d+)?", text):
        return None
    number = float(text.replace(",", "."))
    if not math.isfinite(number):
        return None
    return int(number) if number.is_integer() else number


def _criterion(line: RubricLine, open_scale: bool) -> Criterion:
    text, reference = line.get("text"), line.get("reference")
    if text is None:
        hint = "Say what must be true of the work, or delete it."
        raise line.error("text", f"the criterion has no text. {hint}")
    if len(text) + len(reference or "") > limits.CRITERION_CHARACTERS:
        problem = f"the criterion has over {limits.CRITERION_CHARACTERS:,} characters. Split it."
        raise line.error("text", problem)
    return Criterion(
        id=_id(line) or digest(text, length=8),
        text=line.values["text"],
        reference=reference,
        weight=_weight(line, open_scale),
        split=_split(line),
        tags=tuple(line.lists.get("tags", ())),
        target=tuple(_targets(line)),
        check=line.get("check"),
        dependencies=tuple(line.lists.get("dependencies", ())),
        file=line.file,
        place=line.place,
    )


def _refuse_duplicate(line: RubricLine, first: Criterion | None) -> None:
    if first:
        same = f"id {first.id!r}" if line.get("id") else "text"
        problem = f"this criterion has the same {same} as {first.place}."
        raise line.error("id", f"{problem} Remove one, or give each its own id.")


def _id(line: RubricLine) -> str | None:
    name = line.get("id")
    if name and (len(name) > 200 or not name.isprintable()):
        raise line.error("id", "an id is one line of at most 200 characters. Shorten it.")
    return name


def _weight(line: RubricLine, open_scale: bool) -> float:
    typed = line.get("weight")
    hint = "Give a number other than 0." if open_scale else "Give a number from 1 to 5."
    if typed is None:
        raise line.error(
            "weight",
            f"the criterion has no weight. {hint} If it is a heading or a note, delete it.",
        )
    weight = parse_number(typed)
    if not weight:
        raise line.error("weight", f"{typed!r} is not a weight. {hint}")
    if not open_scale and not 1 <= (abs(weight) if line.is_penalty else weight) <= 5:
        raise line.error(
            "weight",
            f"the weight is {typed}. {hint} For penalties or larger weights, "
            "set `weight_scale: open` in task.yaml.",
        )
    return -abs(weight) if line.is_penalty else weight


def _split(line: RubricLine) -> Split | None:
    typed = line.get("split")
    if typed is None:
        return None
    for split in SPLITS:
        if typed.lower() == split:
            return split
    raise line.error("split", f"{typed!r} is not a split. {suggest(typed, SPLITS)}")


def _targets(line: RubricLine) -> Iterable[str]:
    for typed in " ".join(line.lists.get("target", ())).split():
        name = typed.lower().removeprefix("*")
        if name == ANSWER:
            yield name
        # A word without a dot is more likely a mistake than a rare file type.
        elif re.fullmatch(r"(\.[a-z0-9]{1,10})+|xls[xm]|docx|pptx|pdf|png|html|json|csv", name):
            yield "." + name.lstrip(".")
        else:
            raise line.error(
                "target", f"{typed!r} is not a target. Give a file type such as .xlsx, or `answer`."
            )
