"""Build the plan review task from a seed."""

from pathlib import Path
from random import Random

from pytest_mka.taskkit.building import prepare
from recipes.floor_plan_review import code_extract, drawings, reference, rubric, twins
from recipes.floor_plan_review.case import invent


def build(seed: int, folder: Path) -> None:
    case, random = invent(seed), Random(seed)
    inputs, solution = prepare(folder, source=Path(__file__).parent)
    drawings.write_plans(case, random, [inputs / "plan_scan_1.pdf", inputs / "plan_scan_2.pdf"])
    drawings.write_door_schedule(case.design, inputs / "door_schedule.png")
    drawings.write_application(case, random, inputs / "application_form.jpg")
    code_extract.write_code_extract(inputs / "code_extract.pdf")
    reference.write(case, solution)
    twins.write_twins(case, folder)
    rubric.task(case).write(folder)
