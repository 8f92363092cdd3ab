"""The analyst's words: notes for the workbook, and the reply to the credit manager."""

from recipes.covenant_model.case import (
    BORROWER,
    EXCEPTIONAL_CAP,
    MINIMUM_CASH,
    MINIMUM_COVER,
    SHAREHOLDER_LOAN,
    Case,
    pounds,
)


def notes(case: Case) -> list[str]:
    period = case.september
    return [
        "Source: final management accounts signed on 22 October. The flash report of 5 October "
        "is an estimate that they supersede, and is not used.",
        _correction(case),
        f"Exceptional costs total {pounds(period.total('exceptional'))}; clause 12.2 caps the "
        f"add-back at {pounds(EXCEPTIONAL_CAP)}.",
        f"The {pounds(SHAREHOLDER_LOAN)} shareholder loan is subordinated, so it and its interest "
        "are left out (clauses 12.3 and 12.5).",
        f"The {pounds(period.debt.escrow)} deposit is in escrow, so it is not Cash (clause 12.4).",
        "Lowest Cash is read from the current accounts line of the treasury chart, on "
        f"{case.lowest_friday}. Confirm it against the bank statement.",
        f"The leverage limit steps down from {case.june.limit:.2f}x to {period.limit:.2f}x at "
        "this test date (clause 13.1).",
    ]


def answer(case: Case) -> str:
    period = case.september
    leverage, cover, cash = period.results.values()
    breached = [name.lower() for name, result in period.results.items() if result == "BREACH"]
    if breached:
        outcome = f"is in breach on {' and '.join(breached)}"
        action = (
            "A breach is an Event of Default under clause 14.2. I recommend that we reserve the "
            "Bank's rights in writing and refer the account to credit committee before any "
            "further drawing."
        )
    else:
        outcome = "meets all three covenants"
        action = (
            "There is no Event of Default. Leverage headroom is thin, so I recommend that we "
            "record compliance, ask for the stock count and monitor the account monthly."
        )
    return f"""\
{BORROWER} {outcome} for the 30 September 2026 test.

| Covenant | Actual | Required | Result |
|---|---|---|---|
| Leverage | {period.leverage:.2f}x | at most {period.limit:.2f}x | {leverage} |
| Interest cover | {period.cover:.2f}x | at least {MINIMUM_COVER:.2f}x | {cover} |
| Minimum cash | about {pounds(period.lowest_cash)} on {case.lowest_friday} \
| at least {pounds(MINIMUM_CASH)} | {cash} |

Net Debt is {pounds(period.debt.net)} and EBITDA {pounds(period.ebitda)}, so EBITDA headroom on \
leverage is {pounds(period.headroom)}.

{_correction(case)}

{action}

The workings and my other judgements are in covenant_model.xlsx.
"""


def _correction(case: Case) -> str:
    printed = case.as_printed
    return (
        "The Finance Director amended Q3 operating profit by hand after the stock count, from "
        f"{pounds(printed.quarters[-1].operating_profit)} to "
        f"{pounds(case.quarters[-1].operating_profit)}. The change is initialled, so it counts "
        f"(clause 14.1); without it leverage would be {printed.leverage:.2f}x."
    )
