"""Build the lecture task from a seed."""

import json
from pathlib import Path
from random import Random

from pytest_mka.taskkit.building import prepare
from pytest_mka.taskkit.charts import png
from pytest_mka.taskkit.photo import jpeg
from pytest_mka.taskkit.twins import write_twin
from recipes.circuit_lecture import bench, papers, reference, rubric, schematic
from recipes.circuit_lecture.case import Case, invent


def build(seed: int, folder: Path) -> None:
    case, random = invent(seed), Random(seed)
    inputs, solution = prepare(folder, source=Path(__file__).parent)
    template, scope = papers.template(case), bench.scope_screen(case, random)
    schematic.write_schematic(case, random, inputs / "schematic.pdf")
    (inputs / "board.jpg").write_bytes(jpeg(bench.board_photo(case, random), 82))
    (inputs / "scope_capture.png").write_bytes(scope)
    (inputs / "module_template.pptx").write_bytes(papers.with_samples(template))
    (inputs / "lab_briefing.pptx").write_bytes(papers.old_slides(case))
    (inputs / "technician_note.txt").write_text(papers.NOTE, encoding="utf-8")
    papers.write_guide(inputs / "teaching_guide.pdf")
    papers.write_data_sheet(inputs / "hx741_data_sheet.pdf")
    folders = {
        "": solution,
        **{twin.folder.name: write_twin(twin, folder) for twin in rubric.twins(case)},
    }
    for fault, submission in folders.items():
        _submit(case, template, scope, submission, fault)
    rubric.task(case).write(folder)


def _submit(case: Case, template: bytes, scope: bytes, folder: Path, fault: str) -> None:
    worked = case.with_old_r5 if fault == "last-years-resistor" else case
    adopted = case.with_old_r5 if fault == "wrong-one-adopted" else worked
    pictures = {name: png(view, 8) for name, view in schematic.views(worked).items()}
    lecture = reference.Lecture(worked, {**pictures, "scope": scope}, fault)
    (folder / "lecture_07.pptx").write_bytes(lecture.slides(template))
    (folder / "quiz.json").write_text(json.dumps(worked.quiz, indent=2) + "\n", encoding="utf-8")
    (folder / "answer.md").write_text(reference.answer(worked, adopted), encoding="utf-8")
