"""The protocol, the register and the nurse's sheet."""

import csv
from pathlib import Path
from random import Random

from pytest_mka.taskkit.document import Document
from pytest_mka.taskkit.paper import Paper
from pytest_mka.taskkit.pen import Pen
from pytest_mka.taskkit.scan import scan_to_pdf
from recipes.aneurysm_clinic.case import (
    BANDS,
    DATE,
    EDITION,
    FAST_AF_RATE,
    LONG_PR,
    RAPID_GROWTH,
    SERVICE,
    SITE,
    SLOW_RATE,
    Case,
    Patient,
)

PAIN_COLUMNS = {"none": 106, "long-standing": 127, "new": 148}
CONDITIONS = ("hypertension", "COPD", "type 2 diabetes", "ex-smoker", "raised cholesterol")


def write_protocol(edition: int, path: Path) -> None:
    current = edition == EDITION
    footer = f"Triage protocol, edition {edition}. An invented service: not for clinical use."
    protocol = Document(SERVICE, footer, "#14506b")
    protocol.heading("Abdominal aortic aneurysm clinic: triage protocol", 15)
    protocol.paragraph(
        f"Edition {edition}, in force from 1 April {2026 if current else 2023}. "
        f"It replaces edition {edition - 1}."
    )
    _aorta_rules(protocol, current)
    _ecg_rules(protocol)
    protocol.heading("4. Priorities")
    protocol.clause(
        "4.1",
        "A patient with a RED strip or in need of emergency vascular assessment goes to hospital "
        "the <b>same day</b>. The aortic outcome is still recorded.",
    )
    protocol.clause(
        "4.2",
        "Each clinic has one <b>fast-track slot</b> with a vascular surgeon. It goes to the "
        "referred patient with the largest diameter, leaving out anyone who goes to hospital the "
        "same day. Other referrals are seen within two weeks.",
    )
    protocol.save(path)


def _aorta_rules(protocol: Document, current: bool) -> None:
    protocol.heading("1. Measuring the aorta")
    protocol.clause(
        "1.1",
        "The diameter is the greatest <b>front-to-back</b> distance on the transverse still, from "
        "the inner edge of the bright anterior wall to the inner edge of the bright posterior "
        "wall, to the nearest millimetre. It includes any mural thrombus. The side-to-side width "
        "is not used, because the side walls are poorly resolved.",
    )
    if current:
        protocol.clause(
            "1.2",
            "Growth is today's diameter less that on this service's own ultrasound of 12 months "
            "ago. Measurements made elsewhere, or by CT, are not comparable.",
        )
    protocol.heading("2. Aortic outcome")
    groups = {"Men": BANDS["M"], "Women": BANDS["F"]} if current else {"All": BANDS["M"]}
    header = ("", "No aneurysm: discharge", "Rescan in 12 months", "Rescan in 3 months", "Refer")
    rows = [
        (group, f"under {a} mm", f"{a} to {b - 1} mm", f"{b} to {c - 1} mm", f"{c} mm or more")
        for group, (a, b, c) in groups.items()
    ]
    protocol.table([header, *rows], (18, 42, 38, 36, 30))
    protocol.clause(
        "2.1",
        "An aneurysm of any size with <b>new</b> abdominal or back pain needs emergency vascular "
        "assessment, in place of any other outcome: call the on-call vascular surgeon and an "
        "ambulance. Long-standing, unchanged pain does not alter the outcome.",
    )
    if current:
        protocol.clause("2.2", f"Refer at any diameter if growth is {RAPID_GROWTH} mm or more.")


def _ecg_rules(protocol: Document) -> None:
    protocol.heading("3. Rhythm strip")
    protocol.clause(
        "3.1",
        "Take the ventricular rate from the R-R interval or, in an irregular rhythm, as six times "
        "the number of QRS complexes in 10 seconds. Give the highest grade that applies.",
    )
    red = (
        "Second-degree or complete heart block; atrial fibrillation at more than "
        f"{FAST_AF_RATE} a minute; any rate under {SLOW_RATE} a minute"
    )
    amber = f"Atrial fibrillation that is not in the register; PR interval over {LONG_PR}&nbsp;ms"
    green = "Anything else, including isolated ectopic beats"
    grades = (
        ("Grade", "Finding", "Action"),
        ("RED", red, "Transfer to the acute medical unit"),
        ("AMBER", amber, "Ask the GP for a 12-lead ECG and review within a week"),
        ("GREEN", green, "None"),
    )
    protocol.table(grades, (18, 92, 54))


def write_register(case: Case, random: Random, path: Path) -> None:
    rows = [("hospital_no", "sex", "age", "conditions", "earlier_scan", "source", "diameter_mm")]
    for patient in sorted(case.patients, key=lambda patient: patient.number):
        conditions = random.sample(CONDITIONS, 2)
        conditions += ["atrial fibrillation (anticoagulated)"] * patient.strip.known_af
        person = (patient.number, patient.aorta.sex, str(patient.age), "; ".join(conditions))
        rows += [(*person, *scan) for scan in _earlier_scans(patient)]
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def _earlier_scans(patient: Patient) -> list[tuple[str, str, str]]:
    first, own = patient.aorta.year_ago, "service ultrasound"
    if first is None:
        return [("", "first attendance", "")]
    if patient.aorta.role == "growing":
        elsewhere = ("2026-05-27", "CT at another hospital", str(max(45, first + 9)))
        return [("2024-09-17", own, str(first - 2)), ("2025-09-16", own, str(first)), elsewhere]
    dates = ("2025-09-16", "2025-12-16", "2026-03-17", "2026-06-16")
    return [(date, own, str(first + index // 2)) for index, date in enumerate(dates)]


def write_nursing_sheet(case: Case, random: Random, path: Path) -> None:
    sheet = Paper((210, 148))
    pen = Pen(sheet, random)
    sheet.text((12, 14), f"{SITE}: nurse's sheet", 13, bold=True)
    sheet.text((198, 14), DATE, 10, align="right")
    sheet.text((127, 25), "Abdominal or back pain (tick one)", 9, bold=True, align="centre")
    for x, label in ((14, "Time"), (34, "Hospital no."), (66, "BP (mmHg)"), (161, "Remarks")):
        sheet.text((x, 31), label, 9, bold=True)
    for label, x in PAIN_COLUMNS.items():
        sheet.text((x, 31), label.capitalize(), 9, align="centre")
    for row, patient in enumerate(case.patients):
        _sheet_row(sheet, pen, row, patient, random)
    sheet.text((12, 131), "Nurse's initials", 9)
    pen.write((38, 131.5), "R.T.")
    sheet.text((12, 140), "Form VS2. Cross out and initial any error. Do not overwrite.", 8)
    scan_to_pdf([sheet], random, path)


def _sheet_row(sheet: Paper, pen: Pen, row: int, patient: Patient, random: Random) -> None:
    y = 43 + 14 * row
    sheet.box((12, y - 9), (186, 14))
    pen.write((14, y), f"{9 + row // 2:02}.{30 * (row % 2):02}")
    pen.write((34, y), patient.number, 3.8)
    pen.write((66, y), f"{random.randint(118, 152)}/{random.randint(68, 88)}")
    for x in PAIN_COLUMNS.values():
        sheet.box((x - 2.5, y - 4.5), (5, 5))
    pen.tick((PAIN_COLUMNS[patient.pain], y - 2))
    if patient.struck_tick:
        x = PAIN_COLUMNS["new"]
        pen.tick((x, y - 2))
        for offset in (-3.2, -1.6):
            pen.strike((x - 5, y + offset), 10)
        pen.write((158, y), "ERROR R.T.", 2.8)
