"""Converting a submission's Office files together, against a LibreOffice process for each."""

import time
from collections.abc import Iterator
from pathlib import Path

import docx
import openpyxl
import pptx

from benchmarks.measuring import Row, measure, ratio_row
from pytest_mka.sandbox import document_calls
from pytest_mka.sandbox.base import Resources, SandboxFolders
from pytest_mka.sandbox.kinds import sandbox_kind


def render(folder: Path) -> Iterator[Row]:
    files = {path.name: path for number in range(4) for path in _office_files(folder, number)}
    apart = 0.0
    for name in files:
        # Parallel workers cannot share a profile, so each process has its own.
        profile = f"-env:UserInstallation={(folder / f'{name}-profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", "pdf", name]
        apart += measure(command, folder, expect=".pdf").seconds
    room = SandboxFolders(folder / "room", read_only={"submission": files})
    started = time.perf_counter()
    with sandbox_kind("auto", Resources(), []).open(room) as sandbox:
        prepared = document_calls.ask(sandbox, "prepare", "submission")["files"]
    together = time.perf_counter() - started
    assert all(file["pages"] for file in prepared)
    work = "convert, recalculate and read 12 Office files"
    yield ratio_row(work, together, apart, "s", 0.3, "a process each, to PDF only")


def _office_files(folder: Path, number: int) -> list[Path]:
    document, book, deck = docx.Document(), openpyxl.Workbook(), pptx.Presentation()
    for section in range(8):
        document.add_heading(f"Section {number}.{section}")
        document.add_paragraph("The clearance is 3.42 mm, which is within limits. " * 20)
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = f"Section {number}.{section}"
    for row in range(1, 80):
        book.active.append([f"Item {number}.{row}", row, f"=B{row}*1.2", f"=SUM(C$1:C{row})"])
    paths = [folder / f"{kind}-{number}.{kind}" for kind in ("docx", "xlsx", "pptx")]
    for made, path in zip((document, book, deck), paths, strict=True):
        made.save(path)
    return paths
