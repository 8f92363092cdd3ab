"""Build the enzyme release task from a seed."""

from pathlib import Path
from random import Random

from pytest_mka.taskkit.building import prepare
from pytest_mka.taskkit.charts import png
from pytest_mka.taskkit.photo import jpeg
from recipes.enzyme_release import bench, gel, papers, reference, rubric
from recipes.enzyme_release.case import invent


def build(seed: int, folder: Path) -> None:
    case, random = invent(seed), Random(seed)
    inputs, _ = prepare(folder, source=Path(__file__).parent)
    valid, void = gel.photographed(case, random), gel.photographed(case, random, void=True)
    for letter, photo in zip("ab", random.sample((valid, void), 2), strict=True):
        (inputs / f"gel_photo_{letter}.jpg").write_bytes(jpeg(photo, 78))
    (inputs / "standard_curves.jpg").write_bytes(jpeg(bench.standard_curve(case, random), 62))
    (inputs / "ladder_card.png").write_bytes(png(bench.ladder_card()))
    bench.write_notebook(case, random, inputs / "notebook_page.pdf")
    papers.write_procedure(inputs / "procedure_qc114.pdf")
    texts = {
        "plate_readings.csv": bench.plate_readings(case, random),
        "stock.csv": papers.stock(case),
        "dispatch_email.txt": papers.order(case),
    }
    for name, text in texts.items():
        (inputs / name).write_text(text, encoding="utf-8")
    reference.write_submissions(case, valid, folder)
    rubric.task(case).write(folder)
