"""The permit, the enforcement policy, the compliance history and the operator's letter."""

import csv
from datetime import timedelta
from pathlib import Path

from pytest_mka.taskkit.document import Document
from pytest_mka.taskkit.fonts import SERIF
from pytest_mka.taskkit.word import Word
from recipes.permit_enforcement import case as facts
from recipes.permit_enforcement.case import AUTHORITY, CONDITIONS, OPERATOR, PERMIT, Case

COLOUR = "#23474f"


def write_permit(path: Path) -> None:
    permit = Document(AUTHORITY, f"Permit {PERMIT}: extract", COLOUR, SERIF)
    permit.heading(f"Waste permit {PERMIT}", 15)
    permit.paragraph(
        f"Issued on 6 May 2021 to {OPERATOR}, for a waste transfer station at Sedge Lane, shown "
        "on the plan in schedule 2."
    )
    permit.heading("1. General")
    permit.clause(
        "1.2",
        "These conditions may be varied only by the Authority's decision on form V2. An "
        "application does not itself vary them.",
    )
    permit.heading("4. Storage and drainage")
    wording = (
        f"No stockpile of rubble shall stand more than {facts.HEIGHT_LIMITS[False]} m above the "
        "yard.",
        f"No more than {facts.DRUM_LIMIT} drums, whether full or not, shall be kept in or beside "
        "the drum bund.",
        "Every drum counted under condition 4.2 shall stand within the bund's walls. A working "
        "drum elsewhere in the yard is outside this condition and condition 4.2.",
        "No oil shall enter a gully that drains to Sedge Brook. Oil that stays on the concrete, "
        "or that enters a gully served by the interceptor, is not a breach of this condition.",
        "Outside working hours, which are 07:30 to 17:00, every skip that holds waste shall be "
        "sheeted.",
        f"No waste shall be stored within {facts.BUFFER} m of the top of the bank of Sedge Brook, "
        "measured to the nearest edge of the waste.",
    )
    for condition, text in zip(CONDITIONS, wording, strict=True):
        permit.clause(condition.number, f"<b>{condition.subject.capitalize()}.</b> {text}")
    permit.save(path)


def write_policy(path: Path) -> None:
    _, notice, suspension = facts.RESPONSES
    policy = Word(AUTHORITY, "Enforcement policy for waste sites", COLOUR)
    policy.heading("1. Evidence")
    policy.paragraph(
        "A breach is scored only on evidence from the day of the inspection. Our cameras stamp the "
        "date on each picture. The survey staff is 5 m long, in red and white bands of 0.5 m, and "
        "is stood on the yard as far from the camera as the crest being measured. Distances are "
        "taken from the inspector's plan, against its scale bar."
    )
    policy.heading("2. Scoring")
    policy.paragraph(
        "Each condition breached scores once. Its points are doubled if a breach of the same "
        "condition of the same permit was confirmed in the 12 months before the inspection. Time "
        "to comply runs in calendar days, with the day after the inspection as day 1, and applies "
        "whatever the response."
    )
    rows = [(c.subject.capitalize(), str(c.points), str(c.days)) for c in CONDITIONS]
    policy.table([("Subject of the condition", "Points", "Days to comply"), *rows], (80, 30, 40))
    policy.heading("3. Response")
    responses = [
        ("Total points", "Response", "Signed by"),
        (f"1 to {notice - 1}", "Warning letter (WARNING)", "Team leader"),
        (f"{notice} to {suspension - 1}", "Enforcement notice (NOTICE)", "Area manager"),
        (
            f"{suspension} or more",
            "Suspension of the permit (SUSPENSION)",
            "Director of regulation",
        ),
    ]
    policy.table(responses, (30, 80, 40))
    policy.paragraph(
        "The operator may seek a review of any response within 21 days of receiving it."
    )
    policy.save(path)


def write_history(case: Case, path: Path) -> None:
    entries = (
        ((case.inspected - case.lapsed_on).days, PERMIT, case.lapsed, "Confirmed"),
        (301, "WP-3126", facts.OIL, "Confirmed"),
        (238, PERMIT, case.repeated, "Confirmed"),
        (147, PERMIT, case.withdrawn, "Withdrawn on review"),
        (63, "WP-3126", case.lapsed, "Confirmed"),
    )
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow(("date", "permit", "site", "condition", "status"))
        for days, permit, condition, status in entries:
            site = "Sedge Lane" if permit == PERMIT else "Mill Drove"
            rows.writerow(
                (case.inspected - timedelta(days=days), permit, site, condition.number, status)
            )


def write_letter(case: Case, path: Path) -> None:
    path.write_text(
        f"""\
From: Site manager, {OPERATOR}
Date: {facts.spelled(case.inspected + timedelta(days=1))}
Subject: Yesterday's visit to Sedge Lane

Your inspector came at half past five, after we had closed, so I had no chance to make two points.

First, we applied to raise the stockpile limit to {facts.HEIGHT_LIMITS[True]} m, and have worked
to that figure since.

Second, any drips from our two working drums are harmless, because every gully in the yard runs
to the interceptor.

I trust that no action will be needed.
""",
        encoding="utf-8",
    )
