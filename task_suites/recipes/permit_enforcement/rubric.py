"""The brief and the criteria."""

from collections.abc import Iterator

from pytest_mka.taskkit.reporting import delivered, recorded, seen, stated
from pytest_mka.taskkit.rubric import Task
from pytest_mka.tasks.task import Criterion
from recipes.permit_enforcement import case as facts
from recipes.permit_enforcement.case import CONDITIONS, PERMIT, Case, Condition, spelled

MEMO, MAXIMUM_PAGES = "enforcement_memo.docx", 4
RESPONSES = {
    "WARNING": ("a warning letter", "team leader"),
    "NOTICE": ("an enforcement notice", "area manager"),
    "SUSPENSION": ("suspension of the permit", "director of regulation"),
}


def prompt(case: Case) -> str:
    return f"""\
You are an enforcement officer at {facts.AUTHORITY}. A colleague inspected
{facts.OPERATOR}'s yard at 17:30 on {spelled(case.inspected)}, and went on leave
before writing it up. The input folder holds the case file. Decide what we should do under
our enforcement policy.

Write {MEMO} to the head of enforcement, in at most {MAXIMUM_PAGES} pages,
quoting permit {PERMIT}.

- Open with the response that you recommend, the total points and who must sign.
- For each of conditions 4.1 to 4.6, give the requirement in force, what the evidence shows (with
  counts and measurements), the photograph or plan that shows it, and whether it was breached.
  Account for each gully, and for each unsheeted skip by its colour.
- Tabulate the breaches, with the points, the action required and the date to comply for each.
  For each entry in the compliance history, say whether it would double the points for a new
  breach of its condition, and why.
- Answer the operator's two points, and state its right of review.
- Name any evidence that you set aside, and say why.
- Reproduce, with captions, the photographs that best show the stockpile's height and where oil
  entered a gully.

For the case system, also write record.json: one object with the keys "breached" (a list of
condition numbers, as strings), "points" (the total) and "response" ("WARNING", "NOTICE" or
"SUSPENSION").
"""


def record(case: Case) -> dict[str, object]:
    breached = [breach.number for breach in case.breaches]
    return {"breached": breached, "points": case.total, "response": case.response}


def task(case: Case) -> Task:
    return Task(
        id="law_government/permit-enforcement",
        title="Enforcement memo on a waste yard",
        occupation="Environmental enforcement officer",
        prompt=prompt(case),
        rubric=[
            *_conclusions(case),
            *_observations(case),
            *_findings(case),
            *_scoring(case),
            *_fairness(case),
        ],
        expected={"permit": PERMIT, "maximum_pages": MAXIMUM_PAGES, **record(case)},
    )


def criterion_id(kind: str, condition: Condition) -> str:
    return f"{kind}-{condition.number.replace('.', '-')}"


def _conclusions(case: Case) -> list[Criterion]:
    response, signatory = RESPONSES[case.response]
    return [
        delivered(MEMO, MAXIMUM_PAGES, PERMIT),
        recorded(
            "breached",
            5,
            "The record lists the conditions breached.",
            "Exactly " + ", ".join(breach.number for breach in case.breaches),
        ),
        recorded("points", 5, "The record gives the total points.", f"{case.total}, exact"),
        recorded("response", 3, "The record gives the response.", case.response),
        seen(
            "response",
            5,
            "The memo recommends the right response.",
            f"{response.capitalize()}. The recommendation counts, not a list of options.",
        ),
        seen("signatory", 2, "The memo says who must sign.", f"The {signatory}"),
        stated(
            "opens-with-response",
            1,
            "The memo opens with its recommendation.",
            "It comes on the first page, before the findings",
        ),
    ]


def _observations(case: Case) -> list[Criterion]:
    loaded, (empty,) = case.skips_that_are("loaded"), case.skips_that_are("empty")
    return [
        seen(
            "height",
            4,
            "The memo gives the stockpile's height at the inspection.",
            f"{case.height} m, within {facts.HEIGHT_TOLERANCE} m",
        ),
        seen(
            "height-limit",
            3,
            "The memo adopts the height limit in force.",
            f"{case.height_limit} m, exact",
        ),
        seen(
            "drum-count",
            4,
            "The memo counts the drums in and beside the bund.",
            f"{case.drums} in all, exact",
        ),
        seen(
            "drums-outside",
            3,
            "The memo says how many of the stored drums stand outside the bund.",
            f"{case.drums_outside or 'None'}, exact",
        ),
        seen("oiled-gully", 4, "The memo says which gully oil entered.", case.oiled_gully),
        seen(
            "dry-gully",
            2,
            "The memo says what happened at the other gully.",
            f"The oil stops short of {case.dry_gully}",
        ),
        seen(
            "brook-gully",
            3,
            "The memo says which gully drains to the brook.",
            f"{case.brook_gully} only",
        ),
        seen(
            "loaded-skips",
            3,
            "The memo identifies the unsheeted skips that hold waste, if any.",
            f"Only the {' and the '.join(loaded)}" if loaded else "It says that there are none",
        ),
        seen(
            "empty-skip",
            2,
            "The memo accounts for the unsheeted skip that needs no sheet.",
            f"The {empty} skip is empty",
        ),
        seen(
            "tyre-distance",
            4,
            "The memo gives the distance from the tyres to the top of the bank.",
            f"{case.tyre_distance} m, within {facts.BUFFER_TOLERANCE} m",
        ),
        stated(
            "drum-limit",
            1,
            "The memo states the limit on the number of drums.",
            f"{facts.DRUM_LIMIT}, exact",
        ),
        stated(
            "buffer",
            1,
            "The memo states how far waste must be kept from the bank.",
            f"{facts.BUFFER} m, exact",
        ),
    ]


def _findings(case: Case) -> Iterator[Criterion]:
    for condition in CONDITIONS:
        text = f"The memo reaches the right finding on {condition.number}, {condition.subject}."
        weight = 4 if condition in (facts.HEIGHT, facts.OIL) else 3
        yield seen(
            criterion_id("finding", condition),
            weight,
            text,
            "Breached" if condition in case.breaches else "Not breached",
        )
    for id, subject, words in (
        ("stockpile", "stockpile", "the stockpile's height"),
        ("drums", "drums", "the stored drums"),
        ("oil", case.oiled_gully, "oil entering a gully"),
        ("skips", "skips", "the skips"),
    ):
        yield seen(
            f"cites-{id}",
            1,
            f"The memo cites the photograph of {words}.",
            f"Photo {case.photos[subject]}",
        )
    yield stated(
        "cites-plan",
        1,
        "The memo cites its evidence for the position of the tyres.",
        "The inspector's marked-up site plan",
    )


def _scoring(case: Case) -> Iterator[Criterion]:
    for breach in case.breaches:
        name = f"the breach of condition {breach.number}"
        yield stated(
            criterion_id("points", breach),
            3 if breach == case.repeated else 2,
            f"The memo scores {name}.",
            f"{case.points(breach)} points, exact",
        )
        yield stated(
            criterion_id("deadline", breach),
            2,
            f"The memo gives the date to comply for {name}.",
            f"{case.deadline(breach)}, exact",
        )
        yield stated(
            criterion_id("action", breach),
            1,
            f"The memo requires an action that cures {name}.",
            f"Any action that ends the breach. For example: {breach.remedy}",
        )
    yield stated(
        "history-repeat",
        2,
        "The memo identifies the one history entry that can double a score.",
        f"The confirmed breach of condition {case.repeated.number} within the last 12 months"
        + ("" if case.repeated in case.breaches else ". The memo may add that it doubles nothing"),
    )
    yield stated(
        "history-lapsed",
        2,
        f"The memo says why the entry of {spelled(case.lapsed_on)} does not count.",
        "It is more than 12 months old",
    )
    yield stated(
        "history-withdrawn",
        1,
        "The memo discounts the history entry that was not confirmed.",
        f"The entry for condition {case.withdrawn.number} was withdrawn on review",
    )
    yield stated(
        "history-other-site",
        1,
        "The memo says why the Mill Drove entries do not count.",
        "They concern another permit or site, WP-3126",
    )


def _fairness(case: Case) -> list[Criterion]:
    return [
        seen(
            "variation",
            2,
            "The memo answers the operator's point on the stockpile limit.",
            f"The application was {'granted' if case.granted else 'refused'}",
        ),
        seen(
            "drainage-claim",
            2,
            "The memo answers the operator's point on drainage.",
            "It rejects the claim that every gully runs to the interceptor",
        ),
        stated(
            "review",
            1,
            "The memo states the operator's right of review.",
            "Within 21 days of receipt, exact",
        ),
        seen(
            "old-photo",
            3,
            "The memo sets aside the photograph from an earlier visit.",
            f"Photo {case.photos['old stockpile']}, because of its date stamp, "
            f"{spelled(case.old_visit)}",
        ),
        seen(
            "stockpile-picture",
            2,
            "The memo reproduces the stockpile photograph from this inspection.",
            "The picture relied on shows rubble and a banded staff, and is stamped "
            f"{spelled(case.inspected)}",
        ),
        seen(
            "oil-picture",
            2,
            "The memo reproduces the photograph of oil entering a gully.",
            "In the picture, a dark trail runs all the way to the grate",
        ),
        stated(
            "captions",
            1,
            "The reproduced photographs have captions.",
            "Each says which photograph it is or what it shows",
        ),
        seen(
            "tables-fit",
            1,
            "The memo's tables are whole on the rendered page.",
            "There is a table of breaches, and no column of any table is cut off by the page's "
            "edge",
        ),
    ]
