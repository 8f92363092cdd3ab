"""For tasks that ask for a Word report, and a JSON record of its headline results."""

import json
from collections.abc import Mapping
from pathlib import Path

from pytest_mka.taskkit.word import Word
from pytest_mka.tasks.task import Criterion


def stated(id: str, weight: int, text: str, reference: str) -> Criterion:
    """A criterion on the report that text and arithmetic settle."""
    return Criterion(id, text, weight, reference, "regression", target=(".docx",))


def seen(id: str, weight: int, text: str, reference: str) -> Criterion:
    """A criterion on the report that turns on a picture."""
    return Criterion(id, text, weight, reference, "climb", target=(".docx",), tags=("visual",))


def recorded(key: str, weight: int, text: str, reference: str) -> Criterion:
    """A criterion on one key of the record, decided by the check of that name."""
    id = f"record-{key.replace('_', '-')}"
    return Criterion(
        id, text, weight, reference, "climb", target=(".json",), tags=("visual",), check=key
    )


def delivered(name: str, pages: int, quoting: str) -> Criterion:
    """The report's name and length, decided by the check `report_file`."""
    text = "The report is delivered in the form asked for."
    reference = f"{name}, at most {pages} pages, with {quoting} in its text"
    return Criterion(
        "report-file", text, 1, reference, "regression", target=(".docx",), check="report_file"
    )


def submit(path: Path, report: Word, record: Mapping[str, object], answer: str) -> None:
    """Save the report at `path`, with record.json and answer.md beside it."""
    report.save(path)
    path.with_name("record.json").write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
    path.with_name("answer.md").write_text(answer + "\n", encoding="utf-8")
