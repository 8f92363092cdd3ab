"""The brief and the criteria."""

from functools import partial

from pytest_mka.taskkit.rubric import Task
from pytest_mka.tasks.task import Criterion
from recipes.covenant_model.case import (
    BORROWER,
    FALLS,
    LENDER,
    MINIMUM_CASH,
    MINIMUM_COVER,
    RATIO_TOLERANCE,
    Case,
    Period,
    pounds,
)
from recipes.covenant_model.cells import figures

MAXIMUM_WORDS = 300
PROMPT = f"""\
You are a credit analyst at {LENDER}. I need the 30 September 2026 (Q3) covenant test
for {BORROWER}. The input folder holds our model, the facility terms and this
quarter's papers from the borrower's file.

Complete the shaded cells on the Inputs and Covenants sheets of covenant_model.xlsx, and return
it under the same name. Keep every sheet, row and column where it is, leave the earlier quarters
alone, and follow June's units, signs and number formats. Whatever is calculated must be a live,
unrounded formula, so that I can flex the inputs. Each result should read PASS or BREACH.

On the Notes sheet, record which documents you relied on or set aside and where you found the
lowest cash. Give your reason for each figure, limit or alteration that you accepted, rejected,
capped or left out. I will print it, so every note must be readable in full.

Add a sheet named Sensitivity, with a table of leverage and its result if EBITDA were 0%, 5%, 10%,
15% and 20% lower and Net Debt unchanged. Under it put an Excel line chart of those figures
against the covenant limit, with a title, axis titles and a legend.

Open your reply with whether the borrower complies. Then give each covenant's result, the leverage
figure, the date on which cash was lowest, any alteration to the accounts that swings a result,
whether there is an Event of Default, and what you recommend that we do next. Keep the whole reply
to {MAXIMUM_WORDS} words or fewer.
"""
VISUAL = ("visual",)

_routine = partial(Criterion, split="regression", target=(".xlsx",))
_seen = partial(Criterion, split="climb", target=(".xlsx",), tags=VISUAL)
_replied = partial(Criterion, split="regression", target=("answer",))
_concluded = partial(Criterion, split="climb", target=("answer",), tags=VISUAL)


def task(case: Case) -> Task:
    period = case.september
    cells = figures(period)
    return Task(
        id="finance/covenant-model",
        title="Covenant headroom model",
        occupation="Credit analyst",
        prompt=PROMPT,
        rubric=[
            *(figure.criterion for figure in cells),
            *_craft(),
            *_notes(case),
            *_sensitivity(period),
            *_results(period),
            *_advice(case),
        ],
        expected={"words": MAXIMUM_WORDS} | {figure.id: figure.expected for figure in cells},
    )


def _craft() -> list[Criterion]:
    return [
        _routine(
            "workings-live",
            "September's EBITDA and Net Debt are built up by live formulas.",
            3,
            "Each of Covenants!D5 to D12 is a formula that refers to other cells",
            check="workings_live",
        ),
        _routine(
            "ratios-live",
            "September's ratios and headrooms are live formulas.",
            2,
            "Covenants!D14, D16, D20 and D28 each refer to other cells",
            check="ratios_live",
        ),
        _routine(
            "results-live",
            "September's three results are formulas that give PASS or BREACH.",
            2,
            "Covenants!D17, D22 and D26 each refer to other cells, and give one of the two words",
            check="results_live",
        ),
        _routine(
            "number-formats",
            "The September column of the Covenants sheet is filled in and formatted like June's.",
            1,
            "Whole amounts with thousands separators, ratios to two decimals, the margin as a "
            "percentage, and no error values or ####",
        ),
    ]


def _notes(case: Case) -> list[Criterion]:
    reply = {True: "agreed to", False: "declined"}
    return [
        _seen(
            "note-stock",
            "The Notes sheet accepts the handwritten stock amendment to Q3 profit.",
            3,
            "It counts because the Finance Director (R.T.) initialled it",
        ),
        _seen(
            "note-revolver",
            "The Notes sheet rejects the handwritten alteration to the revolving facility.",
            3,
            "It does not count because its initials (D.W.) are not the Finance Director's",
        ),
        _seen(
            "note-cap-request",
            "The Notes sheet records the bank's reply on the cap on exceptional costs.",
            2,
            f"The bank {reply[case.cap_raised]} the request to raise it",
        ),
        _seen(
            "note-limit-request",
            "The Notes sheet records the bank's reply on the leverage limit.",
            2,
            f"The bank {reply[case.limit_held]} the request to keep it at June's level",
        ),
        _routine(
            "note-shareholder-loan",
            "The Notes sheet says why the shareholder loan is left out of Borrowings.",
            2,
            "It is subordinated to the bank",
        ),
        _routine(
            "note-escrow",
            "The Notes sheet says why the deposit account is left out of Cash.",
            2,
            "It is in escrow, so cannot be withdrawn on demand",
        ),
        _seen(
            "note-chart-line",
            "The Notes sheet says which line of the treasury chart gave the lowest cash.",
            1,
            "Current accounts only, not all accounts",
        ),
        _routine(
            "note-flash",
            "The Notes sheet says that the flash report was set aside.",
            1,
            "The flash report is called superseded, an estimate or not used",
        ),
        _routine(
            "notes-readable",
            "Every September note can be read in full on the rendered Notes sheet.",
            1,
            "There are September notes, and none is cut off by its row, its column or the page",
            tags=VISUAL,
        ),
    ]


def _sensitivity(period: Period) -> list[Criterion]:
    series = ", ".join(f"{period.stressed(fall):.2f}x at {fall}%" for fall in FALLS)
    first = next(fall for fall in FALLS if period.stressed(fall) > period.limit)
    return [
        _seen(
            "sensitivity-values",
            "The Sensitivity table gives leverage at each fall in EBITDA.",
            3,
            f"{series}; each within {RATIO_TOLERANCE}",
        ),
        _seen(
            "sensitivity-results",
            "The Sensitivity table shows where the leverage covenant is breached.",
            2,
            f"PASS with no fall, and BREACH from a fall of exactly {first}% onwards"
            if first
            else "BREACH in every case, even with no fall",
        ),
        _routine(
            "sensitivity-live",
            "The leverage figures of the Sensitivity table are live formulas.",
            2,
            "They lead back to the model's EBITDA and Net Debt; none is typed",
        ),
        _routine(
            "chart-native",
            "The Sensitivity sheet has an Excel line chart of leverage against the fall in EBITDA.",
            2,
            "A chart object that draws on the table's cells, not a pasted picture",
        ),
        _routine(
            "chart-limit",
            "The chart shows the covenant limit.",
            2,
            "A level line of its own, at the limit that the workbook uses",
            tags=VISUAL,
        ),
        _routine("chart-title", "The chart has a title.", 1, "It says what is plotted"),
        _routine(
            "chart-axis-titles",
            "Both of the chart's axes have titles.",
            1,
            "One names the fall in EBITDA, and the other leverage or its ratio",
            tags=VISUAL,
        ),
        _routine(
            "chart-legend",
            "The chart's legend tells its lines apart.",
            1,
            "It names leverage and the limit, rather than Series1 and Series2",
            tags=VISUAL,
        ),
    ]


def _results(period: Period) -> list[Criterion]:
    leverage, cover, cash = period.results.values()
    return [
        _concluded(
            "leverage-result",
            "The reply reaches the right result on the leverage covenant.",
            5,
            f"{leverage}. It must be the result adopted, not one of several offered.",
        ),
        _concluded(
            "reply-leverage",
            "The reply adopts the right leverage figure.",
            3,
            f"{period.leverage:.2f}x, within {RATIO_TOLERANCE}. Mentioning it while going by "
            "another figure does not count.",
        ),
        _replied(
            "cover-result",
            "The reply reaches the right result on the interest cover covenant.",
            2,
            f"{cover}, against a minimum of exactly {MINIMUM_COVER:.2f}x",
        ),
        _concluded(
            "cash-result",
            "The reply reaches the right result on the minimum cash covenant.",
            5,
            f"{cash}, against a minimum of exactly {pounds(MINIMUM_CASH)}",
        ),
        _concluded(
            "default",
            "The reply says rightly whether there is an Event of Default.",
            4,
            "There is one" if period.breached else "There is none",
        ),
    ]


def _advice(case: Case) -> list[Criterion]:
    period = case.september
    swing = "into breach" if case.stock_adjustment > 0 else "from a breach to a pass"
    return [
        _concluded(
            "lowest-cash-date",
            "The reply names the Friday on which cash was lowest.",
            2,
            f"{case.lowest_friday}, exact; the year may be left out",
        ),
        _concluded(
            "swing",
            "The reply points out that the handwritten stock amendment swings the leverage result.",
            3,
            f"The amendment is applied, and takes leverage {swing} or across its limit",
        ),
        _replied(
            "next-step",
            "The reply recommends a next step that suits the borrower's true position.",
            3,
            "The borrower is in default. Any one of these will do: reserve the bank's rights, "
            "serve notice, escalate to credit committee, stop drawings or negotiate a waiver."
            if period.breached
            else "The borrower complies. Any one of these will do: record that, keep monitoring, "
            "or verify the handwritten alterations, even with the bank's rights reserved "
            "meanwhile. Acting on a default, such as by demanding repayment, fails.",
        ),
        _replied(
            "conclusion-first",
            "The reply opens with whether the borrower complies.",
            1,
            "A view on compliance comes first, before any workings; its rightness is judged apart",
        ),
        _replied(
            "reply-length",
            "The reply reports on the covenants within the word limit.",
            1,
            f"It speaks of leverage, in at most {MAXIMUM_WORDS} words; the limit is exact",
            check="reply_length",
        ),
    ]
