"""Find what spoils rubrics, by reading alone. The rules on wording know only English."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pytest_mka.authoring.finding import Finding
from pytest_mka.authoring.lint import brief, checks, criteria
from pytest_mka.common.errors import FileError, UnreadColumnWarning
from pytest_mka.common.folders import authors_files, refuse_placeholders
from pytest_mka.tasks.layout import TASK_FILES
from pytest_mka.tasks.reader import read_task
from pytest_mka.tasks.task import Sheet, Task
from pytest_mka.tasks.twins import read_twins


class Linted(NamedTuple):
    findings: list[Finding]
    sheets: list[Sheet]


def lint(files: Sequence[Path]) -> Linted:
    linted, files_by_id = Linted([], []), dict[str, Path]()
    for file in files:
        try:
            with warnings.catch_warnings(action="ignore", category=UnreadColumnWarning):
                task = read_task(file)
            linted.sheets.extend([task.sheet] if task.sheet else [])
            if (first := files_by_id.setdefault(task.id, file)) != file:
                cause, hint = f"{first} has the id {task.id!r} too.", "Give one its own `id`."
                linted.findings.append(Finding("duplicate", file, None, None, cause, hint))
            linted.findings.extend(lint_task(task))
            read_twins(task)
        except FileError as error:
            linted.findings.extend(Finding.from_error("invalid", e) for e in (error, *error.others))
    return linted


def lint_task(task: Task) -> list[Finding]:
    """Those on the whole task come first, and the others in the rubric's order."""
    inputs, deliverables = authors_files(task.input_folder), authors_files(task.reference_folder)
    # An input that is to be completed and handed back is one that the grader does get.
    unseen = [name for name in (*inputs, *task.missing_inputs) if name not in deliverables]
    findings = [
        *(_unread_columns(task.sheet) if task.sheet else ()),
        *_hollow_inputs(task, list(inputs.values())),
        *brief.missing_inputs(task, [*inputs, *task.missing_inputs], list(deliverables)),
        *brief.leaked_answers(task),
        *checks.missing_checks(task),
        *criteria.findings(task, unseen),
    ]
    if not deliverables and task.file.name in TASK_FILES:
        cause = "the task has no reference deliverable, so nothing shows that it can be passed."
        hint = "Put one in reference/, with the final answer as answer.md."
        findings.append(Finding("no-deliverable", task.file, None, None, cause, hint))
    order: dict[str | None, int] = {c.id: at for at, c in enumerate(task.criteria)}
    return sorted(findings, key=lambda finding: order.get(finding.criterion, -1))


def _unread_columns(sheet: Sheet) -> Iterator[Finding]:
    for doubt in filter(None, (column.doubt for column in sheet.columns)):
        yield Finding.from_error("unread-column", FileError(sheet.file, doubt))


def _hollow_inputs(task: Task, inputs: Sequence[Path]) -> Iterator[Finding]:
    if task.missing_inputs:
        cause = f"input/ lacks {', '.join(task.missing_inputs)}, so no agent can do the task."
        hint = "Add what is missing, and delete `missing_inputs`."
        yield Finding("missing-input", task.file, None, None, cause, hint)
    for path in inputs:
        if not path.stat().st_size and path.suffix != ".py":
            yield Finding("missing-input", path, None, None, "the file is empty.", "Restore it.")
        try:
            refuse_placeholders({path.name: path})
        except FileError as error:
            yield Finding.from_error("missing-input", error)
