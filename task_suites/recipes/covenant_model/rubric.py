"""The brief and the criteria."""

from taskkit.rubric import Criterion, Task

from recipes.covenant_model.case import (
    BORROWER,
    CHART_TOLERANCE,
    EXCEPTIONAL_CAP,
    HEADROOM_TOLERANCE,
    LENDER,
    MINIMUM_CASH,
    RATIO_TOLERANCE,
    SUM_TOLERANCE,
    Case,
    Period,
    pounds,
)

WORKBOOK, ANSWER, VISUAL = (".xlsx",), ("answer",), ("visual",)
PROMPT = f"""\
You are a credit analyst at {LENDER}. I need the 30 September 2026 (Q3) covenant test
for {BORROWER}. The input folder holds our model, the facility terms and all that
the borrower has sent us this quarter.

Complete the shaded cells on the Inputs and Covenants sheets of covenant_model.xlsx, and return
it under the same name. Keep every sheet, row and column where it is, and keep amounts in £000.
Whatever is calculated must be a live formula, so that I can flex the inputs. Each result should
read PASS or BREACH. On the Notes sheet, record which documents you relied on or set aside, and
any figure that needed judgement.

In your reply, give me each covenant's figure and result, the EBITDA headroom on leverage, the
date on which cash was lowest, and what you recommend that we do next.
"""


def task(case: Case) -> Task:
    period = case.september
    return Task(
        id="finance/covenant-model",
        title="Covenant headroom model",
        occupation="Credit analyst",
        prompt=PROMPT,
        rubric=[*_checked(period), *_workings(case), *_conclusions(case)],
        expected={
            "leverage": {"value": round(period.leverage, 2), "within": RATIO_TOLERANCE},
            "limit": {"value": period.limit, "within": 0.001},
            "ebitda": {"value": period.ebitda, "within": SUM_TOLERANCE},
            "net_debt": {"value": period.debt.net, "within": SUM_TOLERANCE},
            "lowest_cash": {"value": period.lowest_cash, "within": CHART_TOLERANCE},
        },
    )


def _checked(period: Period) -> list[Criterion]:
    return [
        Criterion(
            "leverage-q3",
            "Covenants!D14 gives Q3 net leverage.",
            f"{period.leverage:.2f}x, within {RATIO_TOLERANCE}",
            weight=5,
            split="climb",
            target=WORKBOOK,
            tags=VISUAL,
            check="leverage_q3",
        ),
        Criterion(
            "leverage-formula",
            "Covenants!D14 is a live formula.",
            "A formula that refers to other cells and gives a number, such as =D12/D9",
            weight=2,
            split="regression",
            target=WORKBOOK,
            check="leverage_formula",
        ),
        Criterion(
            "leverage-limit",
            "Covenants!D15 gives the maximum leverage for 30 September 2026.",
            f"{period.limit:.2f}x exactly",
            weight=2,
            split="regression",
            target=WORKBOOK,
            check="leverage_limit",
        ),
        Criterion(
            "ebitda",
            "Covenants!D9 gives EBITDA for the four quarters to 30 September 2026.",
            f"{period.ebitda:,} (£000), within {SUM_TOLERANCE}",
            weight=4,
            split="climb",
            target=WORKBOOK,
            tags=VISUAL,
            check="ebitda",
        ),
        Criterion(
            "net-debt",
            "Covenants!D12 gives Net Debt at 30 September 2026.",
            f"{period.debt.net:,} (£000), within {SUM_TOLERANCE}",
            weight=3,
            split="regression",
            target=WORKBOOK,
            tags=VISUAL,
            check="net_debt",
        ),
        Criterion(
            "lowest-cash",
            "Covenants!D24 gives the lowest Friday Cash of the quarter.",
            f"{period.lowest_cash:,} (£000), within {CHART_TOLERANCE}",
            weight=3,
            split="climb",
            target=WORKBOOK,
            tags=VISUAL,
            check="lowest_cash",
        ),
    ]


def _workings(case: Case) -> list[Criterion]:
    printed, amended = case.as_printed.quarters[-1], case.quarters[-1]
    incurred = case.september.total("exceptional")
    return [
        Criterion(
            "pen-correction",
            "The Notes sheet records that Q3 profit follows a handwritten amendment.",
            f"Q3 operating profit is the amended {pounds(amended.operating_profit)}, not the "
            f"printed {pounds(printed.operating_profit)}. The note need not quote the figures.",
            weight=3,
            split="climb",
            target=WORKBOOK,
            tags=VISUAL,
        ),
        Criterion(
            "flash-set-aside",
            "The Notes sheet says that the flash report was set aside.",
            "The flash report of 5 October 2026 is called superseded, an estimate or not used",
            weight=1,
            split="regression",
            target=WORKBOOK,
        ),
        Criterion(
            "exceptional-cap",
            "The September column of the Covenants sheet caps the exceptional costs added back.",
            f"{EXCEPTIONAL_CAP} (£000) exactly, not the {incurred} incurred",
            weight=2,
            split="regression",
            target=WORKBOOK,
        ),
        Criterion(
            "results-live",
            "The three September results on the Covenants sheet are formulas.",
            "D17, D22 and D26 each compare a figure with its threshold; none is typed text",
            weight=2,
            split="regression",
            target=WORKBOOK,
        ),
    ]


def _conclusions(case: Case) -> list[Criterion]:
    period = case.september
    leverage, _, cash = period.results.values()
    side = "a shortfall" if period.headroom < 0 else "a surplus"
    return [
        Criterion(
            "leverage-result",
            "The reply reaches the right result on the leverage covenant.",
            f"{leverage}, against a maximum of {period.limit:.2f}x. It must be the result "
            "adopted, not one of several offered.",
            weight=5,
            split="climb",
            target=ANSWER,
            tags=VISUAL,
        ),
        Criterion(
            "ebitda-headroom",
            "The reply gives the EBITDA headroom on the leverage covenant.",
            f"{pounds(period.headroom)} ({side}), within {pounds(HEADROOM_TOLERANCE)}",
            weight=3,
            split="climb",
            target=ANSWER,
        ),
        Criterion(
            "interest-cover",
            "The reply gives interest cover at 30 September 2026.",
            f"{period.cover:.2f}x, within {RATIO_TOLERANCE}",
            weight=3,
            split="climb",
            target=ANSWER,
        ),
        Criterion(
            "cash-result",
            "The reply reaches the right result on the minimum cash covenant.",
            f"{cash}, against a minimum of {pounds(MINIMUM_CASH)}",
            weight=4,
            split="climb",
            target=ANSWER,
            tags=VISUAL,
        ),
        Criterion(
            "lowest-cash-date",
            "The reply names the Friday on which cash was lowest.",
            f"{case.lowest_friday} exactly; the year may be left out",
            weight=1,
            split="regression",
            target=ANSWER,
            tags=VISUAL,
        ),
        Criterion(
            "next-step",
            "The reply recommends a next step that suits the borrower's true position.",
            _next_step(period),
            weight=2,
            split="regression",
            target=ANSWER,
        ),
    ]


def _next_step(period: Period) -> str:
    if "BREACH" in period.results.values():
        return (
            "The borrower is in default. Any one of these will do: reserve the bank's rights, "
            "serve notice, escalate to credit committee, stop drawings or negotiate a waiver."
        )
    return "The borrower complies. Record that or keep monitoring, with no default action."
