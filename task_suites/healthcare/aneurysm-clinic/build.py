"""Build the aneurysm clinic task from a seed."""

from pathlib import Path
from random import Random

from pytest_mka.taskkit.building import prepare
from pytest_mka.taskkit.photo import jpeg
from pytest_mka.taskkit.twins import write_twin
from recipes.aneurysm_clinic import ecg, records, reference, rubric, ultrasound
from recipes.aneurysm_clinic.case import EDITION, invent


def build(seed: int, folder: Path) -> None:
    case, random = invent(seed), Random(seed)
    inputs, solution = prepare(folder, source=Path(__file__).parent)
    for index, patient in enumerate(random.sample(case.patients, 6), start=1):
        view = ultrasound.depth_and_centre(patient.aorta, random)
        still = ultrasound.still(patient, *view, random)
        (inputs / f"ultrasound_{index}.jpg").write_bytes(jpeg(still))
    for index, patients in enumerate((case.patients[:3], case.patients[3:]), start=1):
        (inputs / f"rhythm_strips_{index}.jpg").write_bytes(jpeg(ecg.mounted(patients, random), 60))
    records.write_protocol(EDITION - 1, inputs / "clinic_protocol.pdf")
    records.write_protocol(EDITION, inputs / "triage_protocol.pdf")
    records.write_register(case, random, inputs / "register_extract.csv")
    records.write_nursing_sheet(case, random, inputs / "nurse_sheet.pdf")
    (solution / "answer.md").write_text(reference.answer(case), encoding="utf-8")
    for twin, reply in reference.twins(case):
        (write_twin(twin, folder) / "answer.md").write_text(reply, encoding="utf-8")
    rubric.task(case).write(folder)
