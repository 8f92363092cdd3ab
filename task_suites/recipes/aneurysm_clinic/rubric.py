"""The brief and the criteria."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from pytest_mka.taskkit.rubric import Task
from pytest_mka.tasks.task import Criterion
from recipes.aneurysm_clinic.case import (
    BANDS,
    DATE,
    DIAMETER_TOLERANCE,
    EDITION,
    EMERGENCY,
    PR_TOLERANCE,
    RATE_TOLERANCE,
    SERVICE,
    SITE,
    Case,
    Patient,
)

MAXIMUM_WORDS = 800
PROMPT = f"""\
You are the vascular nurse specialist at {SERVICE}.
{SITE} saw six patients this morning, {DATE}, and is keeping them
until it hears from you. The sonographer saved the stills without callipers, and nobody has read
the rhythm strips. Everything is in the input folder. Please triage all six under our protocol.

Reply in the message itself, with no attachments, in at most {MAXIMUM_WORDS} words. Start with
anyone who must go to hospital today, saying why and to whom. Then say who gets the fast-track slot.

For each patient, by hospital number, I need:
- the aortic diameter, any mural thrombus, and the growth where there is an earlier scan;
- whether they have pain, and of which kind;
- the aortic outcome, with the threshold applied if it is not the one for men;
- the rhythm, the rate, the PR interval where there is one, any ectopic beats, and the paper speed
  if it is not the standard one;
- the grade of the strip, and any action that it calls for.

End with these three lines for the clinic log:

Protocol edition: <number>
Same day: <hospital numbers separated by commas, or NONE>
Fast-track slot: <one hospital number>
"""


def task(case: Case) -> Task:
    return Task(
        id="healthcare/aneurysm-clinic",
        title="Aneurysm clinic triage",
        occupation="Vascular nurse specialist",
        prompt=PROMPT,
        rubric=criteria(case),
        expected={
            "maximum_words": MAXIMUM_WORDS,
            "patients": [patient.number for patient in case.patients],
            "edition": EDITION,
            "same_day": [patient.number for patient in case.same_day],
            "slot": case.candidates[0].number,
        },
    )


def criteria(case: Case) -> list[Criterion]:
    rubric = [*_log_lines(case), *_actions(case)]
    for patient in case.patients:
        facts = [*_aorta(patient), *_pain(patient), *_strip(patient)]
        rubric += [replace(fact, id=f"{patient.number.lower()}-{fact.id}") for fact in facts]
    return rubric


def numbers(patients: Iterable[Patient]) -> str:
    return ", ".join(patient.number for patient in patients)


def _seen(name: str, text: str, reference: str, weight: int, easy: bool = False) -> Criterion:
    return Criterion(
        name,
        text,
        weight,
        reference,
        "regression" if easy else "climb",
        target=("answer",),
        tags=("visual",),
    )


def _log_lines(case: Case) -> Iterator[Criterion]:
    text = "The 'Same day' line lists those who must go to hospital today."
    listed = f"Exactly {numbers(case.same_day)}, in any order"
    yield replace(_seen("same-day", text, listed, 5), check="same_day")
    text = "The 'Fast-track slot' line names the right patient."
    slot = f"{case.candidates[0].number}, exact"
    yield replace(_seen("fast-track-slot", text, slot, 5), check="fast_track_slot")
    text = "The 'Protocol edition' line names the edition in force."
    yield replace(_seen("edition", text, f"{EDITION}, exact", 1, True), tags=(), check="edition")
    text = "The reply covers the whole clinic within the word limit."
    form = f"All six hospital numbers, in at most {MAXIMUM_WORDS} words (an exact limit)"
    yield replace(_seen("length", text, form, 1, True), tags=(), check="length")


def _actions(case: Case) -> Iterator[Criterion]:
    text = "The reply opens with those whom it sends to hospital today."
    order = "At least one same-day transfer is named ahead of the patient-by-patient findings"
    yield replace(_seen("urgent-first", text, order, 1, True), tags=())
    for patient in case.same_day:
        team = "vascular surgeon on call" if patient.outcome == EMERGENCY else "acute medical unit"
        text = f"The reply sends {patient.number} to the right team today."
        yield _seen(f"{patient.number.lower()}-transfer", text, f"The {team}", 3)
    number = (patient := case.playing("long-pr")).number
    if patient.strip.grade == "AMBER":
        text = f"The reply gives the action that the strip of {number} calls for."
        action = "The GP is asked for a 12-lead ECG and review"
        yield _seen(f"{number.lower()}-ecg-action", text, action, 2)


def _aorta(patient: Patient) -> Iterator[Criterion]:
    who, aorta = patient.number, patient.aorta
    plain, within = aorta.role == "normal", f"within {DIAMETER_TOLERANCE} mm"
    text = f"The reply adopts the right aortic diameter for {who}."
    yield _seen("diameter", text, f"{aorta.diameter} mm, {within}", 2 if plain else 3)
    text = f"The reply gives the right aortic outcome for {who}."
    weight = 5 if patient.outcome == EMERGENCY else {"normal": 2, "small": 3}.get(aorta.role, 4)
    yield _seen("outcome", text, patient.outcome.capitalize(), weight, plain)
    if aorta.thrombus:
        yield _seen("thrombus", f"The reply reports mural thrombus in {who}.", "Present", 2)
    if patient.growth is not None:
        text = f"The reply gives the growth of the aneurysm of {who} over the last year."
        growth = f"{patient.growth} mm, {within}; the earlier diameter need not be given"
        yield _seen("growth", text, growth, 3 if aorta.role == "growing" else 1)
    if aorta.sex == "F":
        text = f"The reply judges {who} by the thresholds for women."
        _, quarterly, refer = BANDS["F"]
        bands = f"Referral from {refer} mm, or the band of {quarterly} to {refer - 1} mm; exact"
        yield replace(_seen("threshold", text, bands, 2, True), tags=())


def _pain(patient: Patient) -> Iterator[Criterion]:
    text = f"The reply states correctly whether {patient.number} has abdominal or back pain."
    if patient.struck_tick:
        yield _seen("pain", text, "No pain; the struck-out tick need not be mentioned", 2)
    elif patient.pain != "none":
        weight = 3 if patient.pain == "new" else 1
        yield _seen("pain", text, f"{patient.pain.capitalize()} pain", weight, True)


def _strip(patient: Patient) -> Iterator[Criterion]:
    who, strip = patient.number, patient.strip
    plain = strip.role in ("ectopic", "known-af")
    text = f"The reply names the rhythm of {who}."
    rhythm = strip.diagnosis + " (or sinus rhythm)" * strip.diagnosis.endswith("bradycardia")
    yield _seen("rhythm", text, rhythm[0].upper() + rhythm[1:], 2 + (strip.role == "slow"), plain)
    text = f"The reply gives the ventricular rate of {who}."
    yield _seen("rate", text, f"{strip.rate} a minute, within {RATE_TOLERANCE}", 1, plain)
    text = f"The reply grades the strip of {who} correctly."
    yield _seen("grade", text, strip.grade, {"RED": 4, "AMBER": 3, "GREEN": 2}[strip.grade], plain)
    if strip.pr:
        text = f"The reply gives the PR interval of {who}."
        yield _seen("pr", text, f"{strip.pr} ms, within {PR_TOLERANCE} ms", 1 + strip.long_pr)
    if strip.ectopic:
        text = f"The reply reports the ectopic beat on the strip of {who}."
        yield _seen("ectopic", text, "An isolated (ventricular) ectopic beat", 1)
    if strip.speed != 25:
        text = f"The reply gives the paper speed of the strip of {who}."
        yield _seen("paper-speed", text, f"{strip.speed} mm/s, exact", 2, True)
