"""The review, and the reply to the engineering manager."""

from functools import cache
from pathlib import Path

import jinja2

from recipes.incident_review import case as facts
from recipes.incident_review.case import API, CHANGES, Case
from recipes.incident_review.records import stamp


def review(case: Case, fault: str = "") -> str:
    """`fault` names the twin to write, if it is not the reference."""
    tagged = [case.start, case.end]
    if fault == "local-times":
        tagged = [case.local(time) for time in tagged]
    return _page().render(
        case=case,
        facts=facts,
        fault=fault,
        stamps=[stamp(time) for time in tagged],
        timeline=_timeline(case),
        decision=_decision(case, fault),
    )


def answer(case: Case, fault: str = "") -> str:
    return f"""\
This was a {case.severity}: checkout failed about {round(case.failed, -2):,} requests between \
{case.start:%H:%M} and {case.end:%H:%M} UTC.

The cause was {case.trigger.id}, to {case.cause.worker}. It used up the connections of \
{case.cause.database}, which {case.cause.service} needs in order to answer checkout. Release 8.14 \
was not at fault.

We have spent {case.spent:.0f}% of the error budget. {_decision(case, fault)}

The review is in incident_review.html, for the {case.approver} to sign off.
"""


@cache
def _page() -> jinja2.Template:
    source = Path(__file__).with_name("review.html.j2").read_text(encoding="utf-8")
    engine = jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    return engine.from_string(source)


def _decision(case: Case, fault: str) -> str:
    decisions = {True: "Feature releases must freeze.", False: "Feature releases can go on."}
    if fault != "wrong-one-adopted":
        return decisions[case.freeze]
    days = case.ledger[-facts.WINDOW_DAYS :] if case.freeze else case.ledger
    failed = sum(day.failed for day in days) + (0 if case.freeze else case.failed)
    spent = 100 * failed / (facts.ALLOWED * sum(day.requests for day in days))
    basis = "booked failures alone" if case.freeze else "the whole ledger"
    return f"The figure to act on, from {basis}, is {spent:.0f}%. {decisions[not case.freeze]}"


def _timeline(case: Case) -> list[tuple[str, str]]:
    events = [
        (change.time, f"{change.id} is applied to {name}: {CHANGES[name]}.")
        for name, change in case.changes.items()
    ]
    events += [
        (case.start, "The incident starts."),
        (case.paged, "CheckoutErrorBurn pages the on-call engineer."),
        (case.acknowledged, "The page is acknowledged."),
        (case.rolled_back, f"{API} 8.14 is rolled back. Errors go on."),
        (case.peak_time, f"The worst interval starts: {case.peak}% of requests fail."),
        (case.reverted, "All three batch changes are reverted, and the pools drain."),
        (case.end, "The incident ends."),
    ]
    return [(f"{time:%H:%M}", event) for time, event in sorted(events)]
