"""Build the solar screening task from a seed."""

from pathlib import Path
from random import Random

from pytest_mka.taskkit.building import prepare
from pytest_mka.taskkit.charts import png
from pytest_mka.taskkit.scan import scan_to_pdf
from recipes.solar_roofs import maps, papers, reference, rubric, survey
from recipes.solar_roofs.case import invent


def build(seed: int, folder: Path) -> None:
    case, random = invent(seed), Random(seed)
    inputs, solution = prepare(folder, source=Path(__file__).parent)
    survey.write_orthophoto(survey.orthophoto(case.town, random), inputs / "tile_orthophoto.tif")
    survey.write_height(case, random, inputs / "tile_height.tif")
    survey.write_irradiation(case, inputs / "tile_irradiation.tif")
    survey.write_footprints(case, inputs / "tile_footprints.geojson")
    (inputs / "ward_map.png").write_bytes(png(maps.ward_map(case, random)))
    scan_to_pdf([maps.conservation_plan(case, random)], random, inputs / "conservation_plan.pdf")
    papers.write_method(case, inputs / "estates_standard.pdf")
    papers.write_register(case, random, inputs / "asset_register.csv")
    papers.write_old_study(case, random, inputs / "desk_study.docx")
    reference.write(case, solution)
    rubric.task(case).write(folder)
