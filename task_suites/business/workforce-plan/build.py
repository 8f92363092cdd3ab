"""Build the workforce planning task from a seed."""

from pathlib import Path
from random import Random

from pytest_mka.taskkit.building import prepare
from pytest_mka.taskkit.twins import write_twin
from recipes.workforce_plan import maps, papers, reference, rubric, workbook
from recipes.workforce_plan.case import Case, invent


def build(seed: int, folder: Path) -> None:
    case, random = invent(seed), Random(seed)
    inputs, solution = prepare(folder, source=Path(__file__).parent)
    maps.write_motor_maps(case, random, inputs)
    maps.write_home_map(case, random, inputs / "home_map.jpg")
    maps.write_growth_chart(case, random, inputs / "claims_outlook.png")
    papers.write_standard(inputs / "planning_standard.pdf")
    papers.write_claims(case, inputs / "claims_2026.csv")
    papers.write_staff(case, inputs / "staff_list.xlsx")
    papers.write_budget(case, inputs / "budget.eml")
    _submit(case, solution)
    for twin in rubric.TWINS:
        _submit(case, write_twin(twin, folder), twin.folder.name)
    rubric.task(case).write(folder)


def _submit(case: Case, folder: Path, fault: str = "") -> None:
    plan = case.as_printed if fault == "missed-pen" else case
    workbook.write_plan(plan, folder / "workforce_plan.xlsx", fault)
    answer = reference.answer(plan, case.as_printed if fault == "wrong-one-adopted" else None)
    (folder / "answer.md").write_text(answer, encoding="utf-8")
