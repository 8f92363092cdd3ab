"""The reply to the clinic, and the same reply written from one mistake."""

from collections.abc import Iterator
from dataclasses import replace

from pytest_mka.taskkit.twins import flawed
from pytest_mka.tasks.twins import Twin
from recipes.aneurysm_clinic.case import (
    BANDS,
    DATE,
    EDITION,
    EMERGENCY,
    RAPID_GROWTH,
    SITE,
    Case,
    Patient,
)
from recipes.aneurysm_clinic.rubric import criteria, numbers

ECG_ACTIONS = {
    "RED": "transfer to the acute medical unit today",
    "AMBER": "ask the GP for a 12-lead ECG and review within a week",
    "GREEN": "no action",
}


def answer(case: Case, slot: Patient | None = None) -> str:
    slot = slot or case.candidates[0]
    urgent = "\n".join(f"- **{patient.number}**: {_urgency(patient)}" for patient in case.same_day)
    waiting = [patient for patient in case.candidates if patient != slot]
    others = f" To be seen within two weeks: {numbers(waiting)}." if waiting else ""
    paragraphs = (
        f"# Triage: {SITE}, {DATE}",
        f"## To hospital today\n\n{urgent}",
        f"## Fast-track slot\n\n**{slot.number}** ({slot.aorta.diameter} mm) has the largest aorta "
        f"of the referred patients who are not going to hospital today.{others}",
        "## Findings\n\nDiameters are front to back, inner wall to inner wall, read against each "
        "still's own depth scale. Growth is since our ultrasound of September 2025.",
        *map(_findings, case.patients),
        f"Protocol edition: {EDITION}\nSame day: {numbers(case.same_day)}\n"
        f"Fast-track slot: {slot.number}",
    )
    return "\n\n".join(paragraphs) + "\n"


def _urgency(patient: Patient) -> str:
    if patient.outcome == EMERGENCY:
        return (
            f"new pain with a {patient.aorta.diameter} mm aneurysm. Call the on-call vascular "
            "surgeon and an ambulance now."
        )
    strip = patient.strip
    return f"{strip.diagnosis} at {strip.rate}/min. Transfer to the acute medical unit."


def _findings(patient: Patient) -> str:
    aorta, strip = patient.aorta, patient.strip
    thrombus = "including mural thrombus" if aorta.thrombus else "no thrombus"
    growth = "First scan." if patient.growth is None else f"Growth {patient.growth} mm."
    if (patient.growth or 0) >= RAPID_GROWTH:
        growth += " That is rapid (clause 2.2); the outside CT is not comparable."
    if aorta.sex == "F":
        growth += f" Women are referred from {BANDS['F'][-1]} mm."
    struck = " (the tick under New was struck out and initialled)" * patient.struck_tick
    details = [strip.diagnosis, f"{strip.rate}/min"]
    details += [f"PR {strip.pr} ms"] * bool(strip.pr)
    details += ["one ventricular ectopic beat"] * strip.ectopic
    details += ["already in the register"] * strip.known_af
    details += [f"recorded at {strip.speed} mm/s"] * (strip.speed != 25)
    return (
        f"**{patient.number}** ({aorta.sex}, {patient.age})\n"
        f"- Aorta: {aorta.diameter} mm, {thrombus}. {growth}\n"
        f"- Pain: {patient.pain}{struck}.\n"
        f"- Aortic outcome: **{patient.outcome}**.\n"
        f"- Strip: {', '.join(details)}. **{strip.grade}**: {ECG_ACTIONS[strip.grade]}."
    )


def twins(case: Case) -> Iterator[tuple[Twin, str]]:
    """Each flawed twin, with its reply."""
    yield _lumen_adopted(case)

    patient = case.playing("long-pr")
    misread = case.amended(replace(patient, strip=replace(patient.strip, pr=180)))
    fault = f"The long PR interval of {patient.number} is read as normal."
    yield flawed("pr-misread", fault, _spoiled(case, misread)), answer(misread)

    patient = case.playing("known-af")
    misread = case.amended(replace(patient, strip=replace(patient.strip, known_af=False)))
    fault = f"The atrial fibrillation of {patient.number} is graded as new, though it is on record."
    yield flawed("known-af-as-new", fault, [f"{patient.number}-grade".lower()]), answer(misread)

    others = [p for p in case.patients if p != case.candidates[0] and not p.same_day]
    patient = max(others, key=lambda other: other.aorta.diameter)
    fault = f"The fast-track slot goes to the wrong patient, {patient.number}."
    yield flawed("wrong-slot", fault, ["fast-track-slot"]), answer(case, slot=patient)

    patient = case.same_day[-1]
    fault = f"The closing list of same-day transfers leaves out {patient.number}."
    line = "Same day: {}\n".format
    shorter = line(numbers(case.same_day[:-1]) or "NONE")
    reply = answer(case).replace(line(numbers(case.same_day)), shorter)
    yield flawed("transfer-left-off", fault, ["same-day"]), reply


def _lumen_adopted(case: Case) -> tuple[Twin, str]:
    patient = case.playing("small")
    aorta = patient.aorta
    lumen = aorta.diameter - aorta.thrombus
    misread = case.amended(replace(patient, aorta=replace(aorta, diameter=lumen)))
    reply = answer(misread).replace(
        f"{lumen} mm, including mural thrombus",
        f"{aorta.diameter} mm wall to wall with mural thrombus, {lumen} mm across the open lumen; "
        f"diameter taken as {lumen} mm",
    )
    fault = f"The right diameter of {patient.number} is listed, but that of the lumen is adopted."
    return flawed("lumen-adopted", fault, _spoiled(case, misread)), reply


def _spoiled(case: Case, misread: Case) -> list[str]:
    """The criteria whose right answer differs from the one that follows from a misreading."""
    given = {criterion.id: criterion.reference for criterion in criteria(misread)}
    return [c.id for c in criteria(case) if given.get(c.id) != c.reference]
