"""The memo that the brief asks for, and its flawed twins."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from PIL import Image

from pytest_mka.taskkit.photo import jpeg
from pytest_mka.taskkit.reporting import submit
from pytest_mka.taskkit.twins import flawed, write_twin
from pytest_mka.taskkit.word import Word
from pytest_mka.tasks.twins import Twin
from recipes.permit_enforcement import case as facts
from recipes.permit_enforcement.case import CONDITIONS, Case, spelled
from recipes.permit_enforcement.papers import COLOUR
from recipes.permit_enforcement.rubric import MEMO, RESPONSES, criterion_id, record


def write(case: Case, photographs: Mapping[str, Image.Image], reference: Path) -> None:
    prints = {
        subject: jpeg(picture.resize((560, 420)), 60) for subject, picture in photographs.items()
    }
    _submit(case, reference, prints, "")
    for twin in _twins(case):
        _submit(case, write_twin(twin, reference.parent), prints, twin.folder.name)


def _twins(case: Case) -> list[Twin]:
    return [
        flawed("wrong-total", "The points are added wrongly, by one.", ["record-points"]),
        flawed(
            "adopts-wrong-response",
            "The points and the record are right, but the memo recommends another response.",
            ["response", "signatory"],
        ),
        flawed(
            "miscounted-drums",
            "The drums are miscounted, though the finding stands.",
            ["drum-count"],
        ),
        flawed(
            "old-photograph",
            "The stockpile picture is last year's, under this year's caption.",
            ["stockpile-picture"],
        ),
        flawed(
            "late-deadline",
            "The first breach's date to comply is a week late.",
            [criterion_id("deadline", case.breaches[0])],
        ),
    ]


def _submit(case: Case, folder: Path, prints: Mapping[str, bytes], fault: str) -> None:
    total, response = case.total, case.response
    if fault == "wrong-total":
        total += 1 if facts.response_to(total + 1) == response else -1
    if fault == "adopts-wrong-response":
        response = "SUSPENSION" if response == "NOTICE" else "NOTICE"
    if fault == "miscounted-drums":
        case = replace(case, drums=case.drums + (1 if case.drums > facts.DRUM_LIMIT else -1))
    summary = _summary(case, total, response)
    memo = Word(facts.AUTHORITY, "Enforcement memo", COLOUR)
    subject = f"{facts.OPERATOR}, permit {facts.PERMIT}: inspection of {spelled(case.inspected)}"
    memo.fields({"To": "Head of enforcement", "From": "Enforcement officer", "Subject": subject})
    memo.heading("Recommendation")
    memo.paragraph(summary)
    _findings(memo, case)
    _scoring(memo, case, total, late=fault == "late-deadline")
    _fairness(memo, case)
    memo.heading("Photographs")
    stockpile = prints["old stockpile" if fault == "old-photograph" else "stockpile"]
    memo.picture(
        stockpile,
        f"Photo {case.photos['stockpile']}. The stockpile, beside the staff's 0.5 m bands.",
        105,
    )
    memo.picture(
        prints[case.oiled_gully],
        f"Photo {case.photos[case.oiled_gully]}. Oil entering gully {case.oiled_gully}.",
        105,
    )
    submit(
        folder / MEMO,
        memo,
        record(case) | {"points": total},
        f"{summary} The reasons are in {MEMO}.",
    )


def _summary(case: Case, total: int, response: str) -> str:
    action, signatory = RESPONSES[response]
    *first, last = (breach.number for breach in case.breaches)
    return (
        f"I recommend {action}, to be signed by the {signatory}. Conditions {', '.join(first)} and "
        f"{last} were breached, for a total of {total} points."
    )


def _findings(memo: Word, case: Case) -> None:
    photos, (empty,) = case.photos, case.skips_that_are("empty")
    loaded = " and ".join(case.skips_that_are("loaded")) or "none"
    evidence = (
        (
            f"At most {case.height_limit} m high",
            f"The crest stands at about {case.height} m against the staff (photo "
            f"{photos['stockpile']}).",
        ),
        (
            f"At most {facts.DRUM_LIMIT} drums",
            f"{case.drums} drums in all (photo {photos['drums']}).",
        ),
        (
            "All stored drums within the bund",
            f"{case.drums_outside or 'No'} drums stand outside it (photo {photos['drums']}).",
        ),
        (
            "No oil in a gully that drains to the brook",
            f"Oil enters {case.oiled_gully} (photo {photos[case.oiled_gully]}) and stops short of "
            f"{case.dry_gully} (photo {photos[case.dry_gully]}). Only {case.brook_gully} drains "
            "to the brook (site plan).",
        ),
        (
            "Loaded skips sheeted after 17:00",
            f"Loaded and unsheeted at 17:30: {loaded}. The {empty} skip is open but empty, and "
            f"needs no sheet (photo {photos['skips']}).",
        ),
        (
            f"No waste within {facts.BUFFER} m of the top of the bank",
            f"The tyres are {case.tyre_distance} m from it, by the scale bar of the marked-up "
            "site plan.",
        ),
    )
    rows = [("Condition", "Requirement", "Evidence", "Finding")]
    for condition, (rule, found) in zip(CONDITIONS, evidence, strict=True):
        finding = "<b>Breached</b>" if condition in case.breaches else "Not breached"
        rows.append((f"{condition.number} {condition.subject.capitalize()}", rule, found, finding))
    memo.heading("Findings")
    memo.table(rows, (32, 40, 73, 25))


def _scoring(memo: Word, case: Case, total: int, late: bool) -> None:
    rows = [("Breach", "Points", "Action required", "Comply by")]
    for index, breach in enumerate(case.breaches):
        due = case.deadline(replace(breach, days=breach.days + 7 * (late and index == 0)))
        points = f"{case.points(breach)}{' (doubled)' if breach == case.repeated else ''}"
        rows.append((breach.number, points, breach.remedy, due))
    doubling = (
        "its points are doubled"
        if case.repeated in case.breaches
        else "a repeat would have scored double; none was found"
    )
    memo.heading("Points and actions")
    memo.table([*rows, ("<b>Total</b>", f"<b>{total}</b>", "", "")], (18, 26, 90, 36))
    memo.paragraph(
        f"A breach of condition {case.repeated.number} was confirmed within the last 12 months, so "
        f"{doubling}. No other entry in the history counts: that of {spelled(case.lapsed_on)} is "
        f"more than 12 months old, the one for condition {case.withdrawn.number} was withdrawn on "
        "review, and the two at Mill Drove concern another permit, WP-3126."
    )


def _fairness(memo: Word, case: Case) -> None:
    outcome = (
        "granted on form V2, so the operator is right that"
        if case.granted
        else "refused on form V2, and applying changes nothing (condition 1.2), so"
    )
    memo.heading("The operator's points")
    memo.bullets(
        [
            f"The application to vary was {outcome} the limit is {case.height_limit} m.",
            f"It is not true that every gully runs to the interceptor: {case.brook_gully} runs to "
            "the outfall on Sedge Brook.",
        ]
    )
    memo.paragraph("The operator may seek a review within 21 days of receiving our response.")
    memo.heading("Evidence set aside")
    memo.paragraph(
        f"Photo {case.photos['old stockpile']} is stamped {spelled(case.old_visit)}. It shows the "
        "stockpile at an earlier visit, so I have not relied on it."
    )
