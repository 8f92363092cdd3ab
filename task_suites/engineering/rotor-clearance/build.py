"""Build the rotor clearance task from a seed."""

from pathlib import Path
from random import Random

from pytest_mka.taskkit.building import prepare
from pytest_mka.taskkit.charts import png
from pytest_mka.taskkit.scan import scan_to_pdf
from recipes.rotor_clearance import drawings, papers, reference, rubric
from recipes.rotor_clearance.case import invent


def build(seed: int, folder: Path) -> None:
    case, random = invent(seed), Random(seed)
    inputs, solution = prepare(folder, source=Path(__file__).parent)
    assembly = drawings.assembly_drawing(case.design).image(240)
    (inputs / "assembly_drawing.png").write_bytes(png(assembly, 32))
    sheets = [
        drawings.details_sheet(case.superseded, case.revisions[0], random),
        drawings.details_sheet(case.printed, case.revisions[1], random, case.design.spacer),
    ]
    for number, sheet in enumerate(random.sample(sheets, 2), 1):
        scan_to_pdf([sheet], random, inputs / f"details_scan_{number}.pdf")
    papers.write_standard(inputs / "design_standard.pdf")
    papers.write_catalogue(inputs / "bought_in_parts.csv")
    papers.write_duty(case.design, inputs / "duty_email.txt")
    reference.write(case, solution)
    rubric.task(case).write(folder)
