"""Build the permit enforcement task from a seed."""

from pathlib import Path
from random import Random

from pytest_mka.taskkit.building import prepare
from pytest_mka.taskkit.photo import jpeg
from pytest_mka.taskkit.scan import scan_to_jpeg, scan_to_pdf
from recipes.permit_enforcement import papers, photographs, reference, rubric, site_plan
from recipes.permit_enforcement.case import invent


def build(seed: int, folder: Path) -> None:
    case, random = invent(seed), Random(seed)
    inputs, solution = prepare(folder, source=Path(__file__).parent)
    pictures = photographs.take(case, random)
    for subject, picture in pictures.items():
        (inputs / f"photo_{case.photos[subject]}.jpg").write_bytes(jpeg(picture))
    scan_to_pdf([site_plan.site_plan(case, random)], random, inputs / "site_plan.pdf")
    form = site_plan.variation_decision(case, random)
    (inputs / "form_v2.jpg").write_bytes(scan_to_jpeg(form, random))
    papers.write_permit(inputs / "permit.pdf")
    papers.write_policy(inputs / "enforcement_policy.docx")
    papers.write_history(case, inputs / "compliance_history.csv")
    papers.write_letter(case, inputs / "operator_email.txt")
    reference.write(case, pictures, solution)
    rubric.task(case).write(folder)
