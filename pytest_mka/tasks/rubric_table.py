"""Read a rubric that is a spreadsheet."""

import re
from collections.abc import Sequence
from pathlib import Path

from pytest_mka.errors import FileError
from pytest_mka.tasks.rubric import FIELDS, LIST_FIELDS, RubricLine, parse_number, split_list
from pytest_mka.typed_files import Row, read_table

_HEADINGS = {
    "id": "criterion id|identifier",
    "text": "criterion|criteria|description|criterion text|criterion description|requirement"
    "|rubric item",
    "reference": "expected|expected (value|answer|result)|reference (value|answer)|answer",
    "weight": "weights|weighting|criterion weight|points?|pts|max points|marks?|score",
    "tags": "tag",
    "target": "targets|grading target",
}
_TOTAL = re.compile(
    r"(grand |sub-? ?)?(totals?|sum)( (points|weight|score|marks))?\W*", re.IGNORECASE
)


def read_rubric_table(path: Path) -> list[RubricLine]:
    table = read_table(path, _is_header, "at least the columns `text` and `weight`")
    columns = _columns(path, table.header)
    lines: list[RubricLine] = []
    for row in table.rows:
        _refuse_overflow(path, table.header, row)
        values = {name: row.cells[at] for name, at in columns.items() if at < len(row.cells)}
        lists = {name: split_list(values.get(name, "")) for name in LIST_FIELDS}
        line = RubricLine(path, row.place, values, lists, places={})
        if not _is_total(row, line, lines):
            lines.append(line)
    return lines


def _words(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*\)", "", heading.lower())))


def _candidates(name: str, headings: Sequence[str]) -> list[int]:
    """The columns that could hold a field. Its own name wins over other words for it."""
    words = [_words(heading) for heading in headings]
    pattern = name if name in words else _HEADINGS.get(name, name)
    return [at for at, word in enumerate(words) if re.fullmatch(pattern, word)]


def _is_header(cells: Sequence[str]) -> bool:
    return bool(_candidates("text", cells) and _candidates("weight", cells))


def _columns(path: Path, header: Row) -> dict[str, int]:
    columns = {}
    for name in FIELDS:
        found = _candidates(name, header.cells)
        if len(found) > 1:
            both = " and ".join(repr(header.cells[at]) for at in found)
            raise FileError(
                path,
                f"the columns {both} could each be the {name}. Head only the right one `{name}`.",
                header.place,
            )
        if found:
            columns[name] = found[0]
    return columns


def _refuse_overflow(path: Path, header: Row, row: Row) -> None:
    """In a CSV file, a cell beyond the header means that others have slipped sideways."""
    if path.suffix.lower() == ".csv" and any(row.cells[len(header.cells) :]):
        raise FileError(
            path,
            "more cells than the header has. Put quotes around text that holds the separator.",
            row.place,
        )


def _is_total(row: Row, line: RubricLine, above: Sequence[RubricLine]) -> bool:
    text, weight = line.get("text"), line.get("weight") or ""
    if text and parse_number(text) is None:
        # A criterion may be called "Total", but then it says more than a number.
        return bool(_TOTAL.fullmatch(text)) and not (line.get("reference") or line.get("id"))
    if any(_TOTAL.fullmatch(cell) for cell in row.cells) or weight.upper().startswith("=SUM("):
        return True
    weights = [parse_number(earlier.get("weight") or "") or 0 for earlier in above]
    only_weight = sum(map(bool, row.cells)) == 1
    return only_weight and len(above) > 1 and parse_number(weight) == round(sum(weights), 6)
