"""Build the incident review task from a seed."""

from pathlib import Path
from random import Random

from pytest_mka.taskkit.building import prepare
from pytest_mka.taskkit.twins import write_twin
from recipes.incident_review import pictures, records, reference, rubric
from recipes.incident_review.case import Case, invent


def build(seed: int, folder: Path) -> None:
    case, random = invent(seed), Random(seed)
    inputs, solution = prepare(folder, source=Path(__file__).parent)
    pictures.write_checkout_dashboard(case, inputs / "dashboard_checkout.png")
    pictures.write_database_dashboard(case, random, inputs / "dashboard_databases.png")
    pictures.write_diagrams(case, random, inputs)
    records.write_policy(inputs / "incident_policy.pdf")
    records.write_logs(case, inputs)
    _submit(case, solution)
    for twin in rubric.TWINS:
        understood = case.on_old_diagram if twin.folder.name == "old-diagram" else case
        _submit(understood, write_twin(twin, folder), twin.folder.name)
    rubric.task(case).write(folder)


def _submit(case: Case, folder: Path, fault: str = "") -> None:
    (folder / "incident_review.html").write_text(reference.review(case, fault), encoding="utf-8")
    (folder / "answer.md").write_text(reference.answer(case, fault), encoding="utf-8")
