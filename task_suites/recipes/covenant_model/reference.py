"""The analyst's work: the completed model with its notes, and the reply to the credit manager."""

from dataclasses import replace
from pathlib import Path

from recipes.covenant_model.case import (
    BORROWER,
    MINIMUM_CASH,
    MINIMUM_COVER,
    SHAREHOLDER_LOAN,
    Case,
    Period,
    pounds,
)
from recipes.covenant_model.workbook import Completion, write_model


def write(case: Case, folder: Path, done: Completion | None = None, reply: str = "") -> None:
    write_model(case, folder / "covenant_model.xlsx", done or Completion(notes(case)))
    (folder / "answer.md").write_text(reply or answer(case), encoding="utf-8")


def notes(case: Case) -> list[str]:
    period = case.september
    return [
        "Source: final management accounts signed on 22 October. The flash report of 5 October "
        "is an estimate that they supersede, and is not used.",
        *_correction(case),
        f"The revolver is taken as printed, {pounds(period.debt.revolver)}. The alteration to "
        f"{pounds(case.altered_revolver)} is initialled D.W., not by the Finance Director (R.T.), "
        "so it does not count (clause 14.1).",
        _bank_reply(case),
        f"Exceptional costs total {pounds(period.total('exceptional'))}, so the add-back is "
        f"capped at {pounds(period.cap)} (clause 12.2).",
        f"The {pounds(SHAREHOLDER_LOAN)} shareholder loan is subordinated, so it and its interest "
        "are left out (clauses 12.3 and 12.5).",
        f"The {pounds(period.debt.escrow)} deposit is in escrow, so it is not Cash (clause 12.4).",
        "Lowest Cash is read from the current accounts line of the treasury chart, on "
        f"{case.lowest_friday}. Confirm it against the bank statement.",
    ]


def answer(case: Case) -> str:
    basis = [*_correction(case), _bank_reply(case)]
    return _reply(case.september, case.lowest_friday, " ".join(basis))


def answer_adopting_the_print(case: Case) -> str:
    """It mentions the right leverage, and then goes by the wrong one."""
    printed = case.as_printed
    basis = (
        f"Leverage is {case.september.leverage:.2f}x with the handwritten stock amendment, and "
        f"{printed.leverage:.2f}x without it. I have adopted {printed.leverage:.2f}x, as the "
        f"printed accounts are the safer record. {_bank_reply(case)}"
    )
    return _reply(printed, case.lowest_friday, basis)


def missing_the_pen(case: Case) -> Case:
    return replace(case, september=case.as_printed, stock_adjustment=0)


def _reply(period: Period, lowest_friday: str, basis: str) -> str:
    leverage, cover, cash = period.results.values()
    if period.breached:
        outcome = f"is in breach on {' and '.join(period.breached)}"
        action = (
            "A breach is an Event of Default under clause 14.2. I recommend that we reserve the "
            "Bank's rights in writing and refer the account to credit committee before any "
            "further drawing."
        )
    else:
        outcome = "meets all three covenants"
        action = (
            "There is no Event of Default. Leverage headroom is thin, so I recommend that we "
            "record compliance and monitor the account monthly."
        )
    return f"""\
{BORROWER} {outcome} for the 30 September 2026 test.

| Covenant | Actual | Required | Result |
|---|---|---|---|
| Leverage | {period.leverage:.2f}x | at most {period.limit:.2f}x | {leverage} |
| Interest cover | {period.cover:.2f}x | at least {MINIMUM_COVER:.2f}x | {cover} |
| Minimum cash | about {pounds(period.lowest_cash)} on {lowest_friday} \
| at least {pounds(MINIMUM_CASH)} | {cash} |

Net Debt is {pounds(period.debt.net)} and EBITDA {pounds(period.ebitda)}, so EBITDA headroom on \
leverage is {pounds(period.headroom)}. The margin for next quarter is {period.margin:.2f}%.

{basis}

{action}

The workings, the sensitivity and my other judgements are in covenant_model.xlsx.
"""


def _correction(case: Case) -> list[str]:
    if not case.stock_adjustment:
        return []
    printed = case.as_printed
    return [
        "The Finance Director amended Q3 operating profit by hand after the stock count, from "
        f"{pounds(printed.quarters[-1].operating_profit)} to "
        f"{pounds(case.quarters[-1].operating_profit)}. The change is initialled, so it counts "
        f"(clause 14.1); without it leverage would be {printed.leverage:.2f}x."
    ]


def _bank_reply(case: Case) -> str:
    period = case.september
    if case.cap_raised:
        return (
            f"On 18 September we agreed to raise the cap on exceptional costs to "
            f"{pounds(period.cap)}, but declined to hold the leverage limit, which steps down to "
            f"{period.limit:.2f}x."
        )
    return (
        f"On 18 September we agreed to hold the leverage limit at {period.limit:.2f}x, but "
        f"declined to raise the {pounds(period.cap)} cap on exceptional costs."
    )
