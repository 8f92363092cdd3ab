"""Write the blind workbook that reviewers fill in, with the deliverables beside it."""

import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from pytest_mka.analysis.labels import item_keys, item_of
from pytest_mka.common.errors import FileError, writing
from pytest_mka.common.folders import copy_files
from pytest_mka.common.text import printable
from pytest_mka.records.results import AttemptId, Verdict
from pytest_mka.store.attempt import Attempt, AttemptFolder
from pytest_mka.store.files import write_atomically
from pytest_mka.store.results_file import FoundRun

_WIDTHS = {
    "task": 26,
    "repeat": 8,
    "criterion": 16,
    "files": 8,
    "statement": 54,
    "reference": 32,
    "met": 8,
    "rater": 12,
    "note": 30,
    "key": 14,
}
_TO_FILL_IN = ("met", "rater", "note")
_GUIDE = (
    "How to review",
    "1. On the sheet Labels, open the folder that a row links to. It holds the brief, the final "
    "answer and the submitted files.",
    "2. Under met, write yes if the statement is true of that work and no if it is not. The "
    "reference gives the expected value. If you cannot tell, leave it blank.",
    "3. Some statements describe a fault. There too, yes means that the statement is true.",
    "4. Write your name under rater: once is enough. A note helps where you hesitated.",
    "5. Work alone, in your own copy, and leave the other columns as they are.",
)
_RULE = Side(style="thin", color="C8C8C8")
_CELL_CHARACTERS = 32_767
_LINE_POINTS, _TALLEST_ROW = 15, 409


def files_folder(workbook: Path) -> Path:
    return workbook.with_name(f"{workbook.stem}-files")


def write_review(path: Path, run: FoundRun, sample: Sequence[Verdict]) -> int:
    """Returns how many attempts have their files beside the workbook."""
    if path.suffix.lower() != ".xlsx":
        raise FileError(path, "the labels are written as a workbook. End the name in .xlsx.")
    for taken in (path, files_folder(path)):
        if taken.exists():
            raise FileError(
                taken, "it exists, and may hold a reviewer's work. Choose another name."
            )
    links = {}
    for number, (key, attempt) in enumerate(_attempts(run, sample).items(), 1):
        folder = files_folder(path) / f"{number:03}"
        _copy(attempt, folder)
        links[key] = folder.relative_to(path.parent)
    book = Workbook()
    _write_guide(book.worksheets[0])
    _write_rows(book.create_sheet("Labels"), run, sample, links)
    content = io.BytesIO()
    book.save(content)
    write_atomically(path, content.getvalue())
    return len(links)


def _attempts(run: FoundRun, sample: Sequence[Verdict]) -> dict[AttemptId, Attempt]:
    folders = {(a.task, a.repeat): a.folder for a in run.results.attempts if a.folder}
    found = {}
    for key in sorted({(verdict.task, verdict.repeat) for verdict in sample} & folders.keys()):
        folder = (run.store / folders[key]).resolve()
        is_stored = folder.is_relative_to(run.store.resolve())
        if not (attempt := AttemptFolder(folder).load() if is_stored else None):
            problem = f"the work on {key[0]} is not in {run.store}. Name its store with --store."
            raise FileError(run.path, problem)
        found[key] = attempt
    return found


def _copy(attempt: Attempt, folder: Path) -> None:
    """Only the work: the transcript and the settings would name the model."""
    settings = attempt.folder.settings()
    with writing(folder):
        copy_files(attempt.files, folder / "submission")
    write_atomically(folder / "answer.md", attempt.answer.encode())
    if settings and settings.prompt is not None:
        write_atomically(folder / "brief.md", settings.prompt.encode(errors="replace"))


def _write_guide(sheet: Worksheet) -> None:
    sheet.title = "Guide"
    sheet.column_dimensions["A"].width = 80
    for number, line in enumerate(_GUIDE, 1):
        sheet.cell(number, 1, line).alignment = Alignment(wrap_text=True, vertical="top")
        sheet.row_dimensions[number].height = _LINE_POINTS * (_lines(line, 80) + 0.5)
    sheet["A1"].font = Font(name="Calibri", bold=True, size=14)


def _write_rows(
    sheet: Worksheet, run: FoundRun, sample: Sequence[Verdict], links: Mapping[AttemptId, Path]
) -> None:
    keys = item_keys(run.results)
    _write_header(sheet)
    for number, verdict in enumerate(sample, 2):
        link = links.get((verdict.task, verdict.repeat))
        values = {
            "task": verdict.task,
            "repeat": str(verdict.repeat),
            "criterion": verdict.criterion,
            "files": link.name if link else None,
            "statement": verdict.text,
            "reference": verdict.reference,
            "key": keys[item_of(verdict)],
        }
        _write_row(sheet, number, values)
        if link:
            cell = sheet[f"{_letter('files')}{number}"]
            cell.hyperlink = quote(link.as_posix())
            cell.font = Font(name="Calibri", size=11, color="0B57D0", underline="single")
    choice = DataValidation(type="list", formula1='"yes,no"', allow_blank=True)
    choice.add(f"{_letter('met')}2:{_letter('met')}{len(sample) + 1}")
    sheet.add_data_validation(choice)


def _write_header(sheet: Worksheet) -> None:
    for column, (name, width) in enumerate(_WIDTHS.items(), 1):
        sheet.cell(1, column, name).font = Font(name="Calibri", size=11, bold=True)
        sheet.column_dimensions[_letter(name)].width = width
    sheet.column_dimensions[_letter("key")].hidden = True
    sheet.freeze_panes = "A2"
    sheet.print_title_rows = "1:1"
    sheet.page_setup.orientation = "landscape"
    sheet.page_setup.fitToHeight = 0
    sheet.page_setup.fitToPage = True


def _write_row(sheet: Worksheet, number: int, values: Mapping[str, str | None]) -> None:
    for name in _WIDTHS:
        cell = sheet[f"{_letter(name)}{number}"]
        cell.alignment = Alignment(wrap_text=True, vertical="top")
        cell.border = Border(left=_RULE, right=_RULE, top=_RULE, bottom=_RULE)
        cell.number_format = "@"
        if name in _TO_FILL_IN:
            cell.fill = PatternFill("solid", start_color="FFF8DC")
        if value := values.get(name):
            cell.value = re.sub("[\ufffe\uffff]", "\ufffd", printable(value))[:_CELL_CHARACTERS]
            # Left to itself, openpyxl makes a formula of =... and an error of #N/A.
            cell.data_type = "s"
    lines = max(_lines(value or "", _WIDTHS[name]) for name, value in values.items())
    sheet.row_dimensions[number].height = min(_LINE_POINTS * lines + 4, _TALLEST_ROW)


def _lines(value: str, width: int) -> int:
    return sum(1 + len(line) // (width - 2) for line in value.split("\n"))


def _letter(name: str) -> str:
    return get_column_letter(list(_WIDTHS).index(name) + 1)
