"""The brief, the criteria and the flawed twins."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

from pytest_mka.taskkit.rubric import Task
from pytest_mka.taskkit.twins import flawed
from pytest_mka.tasks.task import Criterion
from recipes.incident_review.case import (
    API,
    BUDGET_TOLERANCE,
    FAILED_TOLERANCE,
    FIRM,
    PAGE_TARGET,
    RATE_TOLERANCE,
    Case,
)
from recipes.incident_review.records import stamp

PROMPT = f"""\
You are a site reliability engineer at {FIRM}, and I manage the checkout team. Please
write the review of the checkout incident of 15 June 2027. The input folder holds our policy,
which the review must follow, and all that was saved at the time.

Make incident_review.html: one file that needs no network and no other file, with a title that
gives the date. It should have:
- A summary at the top, and who must sign the review off.
- The impact: how long it lasted, how many requests were made and how many failed in that time,
  and the worst interval and its failure rate. Draw your own chart of the failure rate, with axis
  titles and with the start and end marked.
- The cause, with a diagram of the path from the change to checkout, the state of each
  database, and why you rule out each other change that was reverted.
- A timeline of the changes, the page and the response, and how the page did against its target.
- The error budget: its size, the failures already booked, the share now spent, and what that
  means for releases.
- A table of actions.
- Your sources: which version of the architecture diagram you used, any times that you converted,
  and which figures are estimates.

Our tracker reads four tags, each as <meta name="..." content="...">:
- incident-severity: SEV1, SEV2 or SEV3.
- incident-start and incident-end: in the form 2027-01-31T23:55:00Z.
- incident-change: the id of the one change that caused it, such as CHG-1234.

In your reply, tell me the severity, the cause, and whether we can go on releasing features.
"""

seen = partial(Criterion, split="climb", target=(".html",), tags=("visual",))
plain = partial(Criterion, split="regression", target=(".html",))
replied = partial(seen, target=("answer",))
ADOPTED = "It must be what is adopted, not one of several possibilities."

TWINS = (
    flawed(
        "old-diagram",
        "The review follows the superseded diagram, and so blames the wrong batch change.",
        (
            *("tag-change", "cause-worker", "cause-database", "cause-service", "path-diagram"),
            *("queued-ruled-out", "source-diagram", "reply-cause"),
        ),
    ),
    flawed(
        "local-times", "The tracker's tags give dashboard times as UTC.", ("tag-start", "tag-end")
    ),
    flawed(
        "wrong-one-adopted",
        "The right share of the budget is listed, but releases are decided on another.",
        ("releases", "reply-releases"),
    ),
    flawed("no-axis-titles", "The chart's axes have no titles.", ("chart-axis-titles",)),
    flawed("clipped-table", "The page cuts off the right of the actions table.", ("legible",)),
    flawed("blames-a-person", "The review blames an engineer.", ("blameless",)),
)


def task(case: Case) -> Task:
    tags = {
        "severity": case.severity,
        "start": stamp(case.start),
        "end": stamp(case.end),
        "change": case.trigger.id,
    }
    checked = [
        seen(
            f"tag-{name}",
            f"The incident-{name} tag is right.",
            4 if name in ("severity", "change") else 3,
            f"{value}, exact",
            check=f"tag_{name}",
        )
        for name, value in tags.items()
    ]
    return Task(
        id="software_data/incident-review",
        title="Review of a checkout incident",
        occupation="Site reliability engineer",
        prompt=PROMPT,
        rubric=[*checked, *_impact(case), *_cause(case), *_response(case), *_page(), *_reply(case)],
        expected=tags,
    )


def _utc(time: datetime) -> str:
    return f"{time:%H:%M} UTC, exact"


def _releases(case: Case) -> str:
    return f"Feature releases {'freeze' if case.freeze else 'go on'}. {ADOPTED}"


def _impact(case: Case) -> Iterator[Criterion]:
    text = "The review gives the incident's length."
    yield seen("duration", text, 3, f"{case.duration} minutes, exact")
    text, within = "The review gives the requests made during it.", f"within {FAILED_TOLERANCE:.0%}"
    yield seen("requests", text, 2, f"{case.requests:,}, {within}")
    yield seen(
        "failed", "The review gives the requests that failed.", 4, f"{case.failed:,}, {within}"
    )
    text = "The review gives the failure rate of the worst interval."
    yield seen("peak-rate", text, 3, f"{case.peak}%, within {RATE_TOLERANCE} percentage point")
    yield seen(
        "peak-time", "The review says when the worst interval began.", 2, _utc(case.peak_time)
    )
    yield seen("approver", "The review says who must sign it off.", 2, f"The {case.approver}")
    text = "The review gives the size of the error budget."
    yield plain("budget", text, 3, f"{case.budget:,} requests, within 0.5%")
    text = "The review gives the failures already booked in the 28 days."
    yield plain("booked", text, 2, f"{case.other_failures:,}, within 0.5%")
    text = "The review gives the share of the budget now spent."
    yield seen("spent", text, 4, f"{case.spent:.1f}%, within {BUDGET_TOLERANCE} percentage points")
    yield seen("releases", "The review says what happens to releases.", 5, _releases(case))
    rates = ", ".join(f"{case.server_errors[bar]:g}" for bar in case.bars)
    reference = f"In order through the incident: {rates} (%), each within 2 percentage points"
    yield seen("chart-values", "The review's own chart plots the failure rate.", 3, reference)
    reference = f"Lines, shading or colour mark {case.start:%H:%M} and {case.end:%H:%M} UTC, exact"
    yield seen("chart-window", "The chart marks the incident's start and end.", 2, reference)


def _cause(case: Case) -> Iterator[Criterion]:
    cause, queued, healthy = case.chains
    text = "The review names the component whose change caused the incident."
    yield seen("cause-worker", text, 5, f"{cause.worker}. {ADOPTED}")
    text = "The review names the database through which checkout was harmed."
    yield seen("cause-database", text, 4, cause.database)
    text = "The review names the service that carried the failure to checkout."
    yield seen("cause-service", text, 4, cause.service)
    text, reference = "The review says what ran out.", "Database connections: the pool saturated"
    yield seen("cause-pool", text, 3, reference, split="regression")
    text = "The review says why a slow dependency made checkout fail."
    yield seen("cause-synchronous", text, 2, "Checkout calls it synchronously, or waits for it")
    path = f"It links {cause.worker}, {cause.database}, {cause.service} and {API}, in that order"
    yield seen("path-diagram", "A diagram shows the path of the failure.", 3, path)
    text = "The review notes the second database that saturated."
    yield seen("second-database", text, 2, f"{queued.database}, besides {cause.database}")
    reference = f"Checkout's calls to {queued.service} are queued, so it does not wait for them"
    yield seen("queued-ruled-out", f"The review rules out {queued.worker}.", 4, reference)
    reference = f"Its database, {healthy.database}, did not saturate"
    yield seen("healthy-ruled-out", f"The review rules out {healthy.worker}.", 3, reference)
    text = f"The review rules out release 8.14 of {API}."
    yield seen(
        "release-ruled-out", text, 3, "Errors went on after its rollback", split="regression"
    )
    text = "The review says which architecture diagram it used."
    reference = "Version 12, of 3 May 2027; the number or the date is enough"
    yield seen("source-diagram", text, 2, reference, split="regression")
    text = "The review says what time zone the dashboards are in."
    yield seen("source-zone", text, 1, f"UTC{case.utc_offset:+}, exact", split="regression")


def _response(case: Case) -> Iterator[Criterion]:
    events = {
        "change": (f"the change to {case.cause.worker}", case.trigger.time),
        "page": ("the page", case.paged),
        "rollback": (f"the rollback of {API}", case.rolled_back),
        "revert": ("the reverting of the batch changes", case.reverted),
    }
    for name, (event, time) in events.items():
        yield plain(f"time-{name}", f"The timeline gives the time of {event}.", 1, _utc(time))
    text = "The review gives the time from the start to the page."
    yield seen("minutes-to-page", text, 2, f"{case.minutes_to_page} minutes, exact")
    result = f"It {'met' if case.paged_in_time else 'missed'} the {PAGE_TARGET}-minute target"
    yield seen("page-target", "The review says whether the page came in time.", 3, result)


def _page() -> Iterator[Criterion]:
    text = "incident_review.html holds a review that loads no other file."
    reference = "Some text, and no script, style sheet, picture or font from outside the file"
    yield plain("self-contained", text, 2, reference, check="self_contained")
    lines = (
        ("title", "The title names the incident and its date.", "Checkout; 15 June 2027", 1),
        ("summary", "A summary comes before the detail.", "It says what happened, and why", 1),
        ("chart-axis-titles", "Both axes of the chart have titles.", "Time; percent failing", 1),
        (
            "action-prevents",
            "An action would stop batch work from using up a shared pool.",
            "Such as a cap on connections, a separate pool or a replica",
            3,
        ),
        (
            "action-warns",
            "An action would give earlier warning of the cause.",
            "Such as an alert on the use of connection pools",
            2,
        ),
        ("action-owners", "A table gives each action an owner.", "Platform, Checkout or Data", 1),
        ("action-dates", "A table gives each action a due date.", "15 July 2027 at the latest", 1),
        (
            "blameless",
            "The review explains the cause without blaming a person.",
            "It points to changes and missing safeguards, not to anyone's failings",
            2,
        ),
        (
            "estimates",
            "The review says that the failed count is an estimate.",
            "Read off charts",
            1,
        ),
        (
            "legible",
            "The review's tables and figures are wholly visible in a desktop browser.",
            "When rendered, no column, label or figure is cut off or hidden",
            2,
        ),
    )
    for id, text, reference, weight in lines:
        yield plain(id, text, weight, reference)


def _reply(case: Case) -> Iterator[Criterion]:
    yield replied("reply-severity", "The reply gives the severity.", 3, case.severity)
    reference = f"The change to {case.cause.worker}, or {case.trigger.id}. {ADOPTED}"
    yield replied("reply-cause", "The reply gives the cause.", 4, reference)
    yield replied("reply-releases", "The reply says whether releases go on.", 5, _releases(case))
