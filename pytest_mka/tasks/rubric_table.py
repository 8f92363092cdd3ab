"""Read a rubric that is a spreadsheet."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import accumulate
from pathlib import Path

from pytest_mka.common import limits
from pytest_mka.common.errors import FileError
from pytest_mka.common.user_files import WORKBOOKS, Row, Table, read_table
from pytest_mka.tasks.rubric import FIELDS, LIST_FIELDS, RubricLine, parse_number, split_list

_HEADINGS = {
    "id": "criterion id|identifier",
    "text": "criterion|criteria|description|criterion text|criterion description|requirement"
    "|rubric item",
    "reference": "references|expected|answer( key)?|ground truth"
    "|(expected|reference|correct|model) (value|answer|result|output|outcome)s?",
    "weight": "weights|weighting|criterion weight|points?|pts|max points|marks?|score",
    "split": "splits",
    "tags": "tag",
    "target": "targets|grading target",
}
_NEEDED = (
    "a column for the text (`text`, Criterion or Description) "
    "and one for the weight (`weight` or Points)"
)
_TOTAL = r"\b(?:(?:sub)?totals?|sum|summe|gesamt|max|maximum)\b"
_BESIDE_TOTAL = (
    r"\b(?:grand|sub|overall|of|all|section|part|points|pts|weights?|score|marks"
    r"|possible|available|\w|\d\d+)\b"
)


def read_rubric_table(path: Path) -> list[RubricLine]:
    table = read_table(path, _is_header, _NEEDED)
    columns = _columns(path, table.header)
    _refuse_criteria_above(table, [_line(path, row, columns) for row in table.above])
    lines: list[RubricLine] = []
    for row in table.rows:
        _refuse_overflow(path, table.header, row)
        line = _line(path, row, columns)
        if not _is_total(row, line, lines):
            lines.append(line)
        if len(lines) > limits.CRITERIA:
            break
    return lines


def _line(path: Path, row: Row, columns: dict[str, int]) -> RubricLine:
    values = {name: row.cells[at] for name, at in columns.items() if at < len(row.cells)}
    if tolerance := values.pop("tolerance", ""):
        values["reference"] = f"{values.get('reference', '')} (tolerance: {tolerance})".strip()
    lists = {name: split_list(values.get(name, "")) for name in LIST_FIELDS}
    return RubricLine(path, row.place, values, lists, places={})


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
    for name in (*FIELDS, "tolerance"):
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
    if "reference" not in columns:
        _refuse_misspelt_reference(path, header)
    return columns


def _refuse_misspelt_reference(path: Path, header: Row) -> None:
    """Taken for an extra column, it would leave the grader without the answers."""
    for heading in header.cells:
        word = _words(heading)
        for near in get_close_matches(word, ("reference", "expected"), cutoff=0.85):
            if word[0] == near[0]:
                hint = f"Did you mean {near!r}? If not, give it another name."
                raise FileError(path, f"the column {heading!r} is not read. {hint}", header.place)


def _refuse_overflow(path: Path, header: Row, row: Row) -> None:
    """In a CSV file, a cell beyond the header means that others have slipped sideways."""
    if path.suffix.lower() not in WORKBOOKS and any(row.cells[len(header.cells) :]):
        raise FileError(
            path,
            "more cells than the header has. Put quotes around text that holds the separator.",
            row.place,
        )


def _refuse_criteria_above(table: Table, lines: Sequence[RubricLine]) -> None:
    """Sorting a whole sheet moves the header down among the criteria."""
    for line in lines:
        text = line.get("text") or ""
        is_sentence = text.endswith(".") or (len(text.split()) > 3 and not text.endswith(":"))
        if is_sentence and not _says_total(text) and 0 < abs(_weight(line)) <= 100:
            problem = f"this looks like a criterion, but the header is at {table.header.place}."
            raise line.error("text", f"{problem} Move it below the header, or delete it.")


def _weight(line: RubricLine) -> float:
    return parse_number(line.get("weight") or "") or 0


def _says_total(text: str) -> bool:
    words = _words(text)
    return bool(
        re.search(_TOTAL, words) and re.fullmatch(f"(({_TOTAL}|{_BESIDE_TOTAL}) ?)+", words)
    )


def _is_total(row: Row, line: RubricLine, above: Sequence[RubricLine]) -> bool:
    """A row that could be a total or a criterion is an error."""
    text, weight = _wording(line, "text"), _weight(line)
    if _wording(line, "reference") and not _says_total(_wording(line, "reference")):
        return False
    # The sum of the last row, of the last two, and so on: a subtotal is one of them.
    sums = [round(total, 6) for total in accumulate(map(_weight, reversed(above)))]
    is_whole_sum = len(sums) > 1 and weight == sums[-1]
    is_described = line.get("id") or line.get("reference")
    if text and not _says_total(text):
        if is_whole_sum and len(sums) > 2 and weight > 5 and not is_described:
            raise _total_or_criterion(line)
        return False
    if not any(map(_says_total, row.cells)):
        is_formula = (line.get("weight") or "").upper().startswith(("=SUM(", "=SUBTOTAL("))
        return is_formula or (is_whole_sum and sum(map(bool, row.cells)) == 1)
    if text and is_described:
        return False
    is_light = 0 < weight <= 5 and weight not in sums
    if is_light and text:
        raise _total_or_criterion(line)
    return not is_light


def _wording(line: RubricLine, name: str) -> str:
    """A totals row may hold a count or a sum in any column."""
    typed = line.get(name) or ""
    return typed if parse_number(typed) is None else ""


def _total_or_criterion(line: RubricLine) -> FileError:
    return line.error(
        "text",
        "this could be a total or a criterion. Delete a total; give a criterion a reference.",
    )
