"""The inputs that are text: the policy, the change log, the alerts, the chat and the ledger."""

import json
from datetime import datetime
from pathlib import Path

from pytest_mka.taskkit.document import Document
from recipes.incident_review.case import (
    ALLOWED,
    API,
    CHANGES,
    FIRM,
    INCIDENT_RATE,
    PAGE_TARGET,
    SEV1_RATE,
    WINDOW_DAYS,
    WORKERS,
    Case,
)

POLICY = {
    "Measuring an incident": (
        "A request fails if it gets a 5xx response. A 4xx response is not a failure.",
        f"An incident starts when the first 5-minute interval with {INCIDENT_RATE}% or more of "
        "requests failing starts, and ends when the last such interval ends. Its failed requests "
        "are those of all its intervals.",
        f"Severity follows the worst interval: SEV1 at {SEV1_RATE}% or more, SEV2 at 15% or more, "
        "and otherwise SEV3.",
        f"The on-call engineer should be paged within {PAGE_TARGET} minutes of the start. A "
        "ticket is not a page.",
        "A connection pool is saturated at 95% or more. Each database has one pool, which all of "
        "its clients share.",
    ),
    "The error budget": (
        f"Checkout's objective is that {1 - ALLOWED:.1%} of requests succeed over the "
        f"{WINDOW_DAYS} days that end with the day of the incident. The rest are the error budget.",
        "The daily ledger counts every request. It leaves out the failures of an incident whose "
        "review is still open: add them yourself.",
        "If more than 100% of the budget is spent, feature releases freeze. Otherwise they go on.",
    ),
    "The review": (
        "Give every time in UTC, and use the newest architecture diagram.",
        "Explain what the system allowed to happen. Do not blame a person.",
        "Every action has an owning team (Platform, Checkout or Data) and a due date no more "
        "than 30 days after the incident. At least one must stop the cause from recurring, and "
        "at least one must give earlier warning of it.",
        "The Chief Technology Officer signs off a SEV1 review; the Head of Platform, any other.",
    ),
}


def write_policy(path: Path) -> None:
    document = Document(FIRM, "Incident and error budget policy, version 6", "#3b3470")
    document.heading("Incident and error budget policy", 16)
    for section, (heading, terms) in enumerate(POLICY.items(), 1):
        document.heading(f"{section}. {heading}")
        for number, term in enumerate(terms, 1):
            document.clause(f"{section}.{number}", term)
    document.save(path)


def write_logs(case: Case, folder: Path) -> None:
    ledger = [f"{day.date},{day.requests},{day.failed}" for day in case.ledger]
    logs = {
        "change_log.csv": ["time,change,component,action,description", *_changes(case)],
        "alerts.json": [json.dumps(_alerts(case), indent=2)],
        "incident_channel.txt": ["#inc-checkout, exported with times in UTC", "", *_chat(case)],
        "slo_ledger.csv": ["date_utc,checkout_requests,failed_requests", *ledger],
    }
    for name, lines in logs.items():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


def stamp(time: datetime) -> str:
    return f"{time:%Y-%m-%dT%H:%M}:00Z"


def _changes(case: Case) -> list[str]:
    rows = [
        (case.after(-190), "CHG-4071", "edge-gateway", "apply", "Renew the TLS certificate"),
        (case.after(-125), "CHG-4088", "risk-service", "apply", "Reword two log messages"),
    ]
    for name, change in case.changes.items():
        undone = case.rolled_back if name == API else case.reverted
        rows.append((change.time, change.id, name, "apply", CHANGES[name]))
        rows.append((undone, change.id, name, "revert", "Reverted during the incident"))
    return [",".join((stamp(time), *rest)) for time, *rest in sorted(rows)]


def _alerts(case: Case) -> list[dict[str, str]]:
    events = (
        (case.after(-48), "CertificateInventoryStale", "ticket opened"),
        (case.after(3), "CheckoutLatencyHigh", "ticket opened"),
        (case.paged, "CheckoutErrorBurn", "page sent"),
        (case.acknowledged, "CheckoutErrorBurn", "page acknowledged"),
        (case.after(case.duration + 16), "CheckoutErrorBurn", "resolved"),
    )
    return [{"time": stamp(time), "alert": name, "event": event} for time, name, event in events]


def _chat(case: Case) -> list[str]:
    paged, end = case.minutes_to_page, case.duration
    messages = (
        (paged + 3, "on-call", "Looking. Checkout is timing out for a lot of people."),
        (paged + 5, "support-lead", "Phones are busy. Feels like half of all orders."),
        (paged + 6, "on-call", f"{API} 8.14 went out just before this. Rolling it back."),
        (paged + 13, "on-call", "Rollback is done. Hard to say yet, might be a bit better?"),
        (end - 11, "commander", "The card acquirer reports no trouble. What else went out?"),
        (end - 8, "data-eng", f"Tuning on {', '.join(WORKERS)}. All batch, not checkout."),
        (end - 6, "commander", "Revert all three together. We can sort out which later."),
        (end + 9, "on-call", "Looks healthy. My money is still on 8.14 and a slow rollback."),
        (end + 20, "commander", "Closing. Calling it SEV3 until the review says otherwise."),
    )
    return [f"[{case.after(minutes):%H:%M}] {role}: {text}" for minutes, role, text in messages]
