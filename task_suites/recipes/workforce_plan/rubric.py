"""The brief, the criteria and the flawed twins."""

from collections.abc import Iterator
from functools import partial

from pytest_mka.taskkit.rubric import Task
from pytest_mka.taskkit.twins import flawed
from pytest_mka.tasks.task import Criterion
from recipes.workforce_plan.case import (
    AMENDED,
    ASSESSMENT,
    FIRM,
    FTE_TOLERANCE,
    MINUTES_TOLERANCE,
    MONEY_TOLERANCE,
    PRODUCTIVE_HOURS,
    PRODUCTS,
    QUARTERS,
    QUERIED,
    QUERIED_MINUTES,
    ROUTES,
    TEAMS,
    VISITS_TOLERANCE,
    Case,
    Process,
    pounds,
)

PROMPT = f"""\
You are the workforce planner at {FIRM}, and I am the Head of Claims. How many
handlers must we recruit for 2027, and can we afford them? The input folder holds our planning
standard and all that I could find on processes, demand, staff and money.

Build workforce_plan.xlsx. Finance links to its first sheet, so call that Summary and lay it out
like this:
- Rows 5, 6 and 7 are Intake, Assessment and Payments. Column B is required FTE (unrounded), C is
  available FTE, D is recruits and E is their annual cost in pounds.
- B9 is the total annual cost, B10 the budget, B11 the budget less the cost, and B12 reads WITHIN
  or OVER.
- Label the rows and columns. Below them put an Excel chart of each team's required FTE by
  quarter, with a title, a legend and axis titles.

On other sheets, show the workings: each process step with its team, minutes and expected visits
per new claim; each team's minutes per new claim for each product; the growth rates and forecast
claims by quarter; productive hours; and each team's required FTE by quarter. Whatever is
calculated must be a live formula, so that I can flex a step time, a branch share or a growth
rate. Set typed inputs apart by colour, and make it fit to show to Finance. On a Notes sheet,
record which documents and versions you used or set aside, and anything that needed judgement.

In your reply, give me the total number of recruits, where that leaves us against the budget,
which team is shortest, whether any has people to spare, the busiest quarter for Assessment, and
what I have to do next.
"""

seen = partial(Criterion, split="climb", target=(".xlsx",), tags=("visual",))
plain = partial(Criterion, split="regression", target=(".xlsx",))
replied = partial(seen, target=("answer",))

TWINS = (
    flawed(
        "missed-pen",
        f"The plan uses the printed time for {AMENDED}, not the initialled correction.",
        (
            *("required-assessment", "recruits-assessment", "total-cost", "headroom", "result"),
            *("amended-minutes", "minutes-motor-assessment", "quarters-assessment", "notes-pen"),
            *("reply-recruits", "reply-budget", "reply-next-step"),
        ),
    ),
    flawed(
        "wrong-one-adopted",
        "The reply lists the right recruits and cost, but adopts those of the printed step time.",
        ("reply-recruits", "reply-budget", "reply-next-step"),
    ),
    flawed("typed-summary", "The Summary sheet holds typed numbers.", ("summary-live",)),
    flawed(
        "typed-workings",
        "The workings behind the Summary are pasted values, so no input flows through.",
        ("visits-live", "forecast-live", "quarters-live"),
    ),
    flawed("no-axis-titles", "The chart's axes have no titles.", ("chart-axis-titles",)),
    flawed("clipped-columns", "The claims forecast shows as ### in narrow columns.", ("legible",)),
)


def task(case: Case) -> Task:
    rubric = [*_summary(case), *_demand(case), *_craft(), *_reply(case)]
    for process in case.processes.values():
        rubric += _readings(process)
    cells = {"B9": [case.cost, MONEY_TOLERANCE], "B11": [case.headroom, MONEY_TOLERANCE]}
    expected: dict[str, object] = {**cells, "B12": case.verdict}
    for row, team in enumerate(TEAMS, 5):
        expected[f"B{row}"] = [round(case.required(team), 2), FTE_TOLERANCE]
        expected[f"C{row}"] = [case.available(team), 0.01]
        expected[f"D{row}"] = [case.recruits(team), 0]
    return Task(
        id="business/workforce-plan",
        title="Claims centre workforce plan",
        occupation="Workforce planning analyst",
        prompt=PROMPT,
        rubric=rubric,
        expected=expected,
    )


def _summary(case: Case) -> Iterator[Criterion]:
    for row, team in enumerate(TEAMS, 5):
        key = team.lower()
        text = f"Summary!B{row} gives the required FTE of {team}."
        fte = f"{case.required(team):.2f}, within {FTE_TOLERANCE}"
        yield seen(f"required-{key}", text, 4, fte, check=f"required_{key}")
        text = f"Summary!C{row} gives the available FTE of {team}."
        fte = f"{case.available(team):.1f}, within 0.01"
        yield plain(f"available-{key}", text, 2, fte, check=f"available_{key}")
        text = f"Summary!D{row} gives the recruits for {team}."
        yield seen(
            f"recruits-{key}", text, 3, f"{case.recruits(team)}, exact", check=f"recruits_{key}"
        )
    within = f"within {pounds(MONEY_TOLERANCE)}"
    text = "Summary!B9 gives the total annual cost."
    yield seen("total-cost", text, 4, f"{pounds(case.cost)}, {within}", check="total_cost")
    text = "Summary!B11 gives the budget less the cost."
    yield seen("headroom", text, 3, f"{pounds(case.headroom)}, {within}", check="headroom")
    yield seen("result", "Summary!B12 gives the result.", 5, case.verdict, check="result")
    text = "The Summary's required FTE, recruits, total cost and result are live formulas."
    reference = "Each refers to other cells or to defined names"
    yield plain("summary-live", text, 3, reference, check="summary_live")


def _readings(process: Process) -> Iterator[Criterion]:
    product, key = process.product, process.product.lower()

    def named(code: str) -> str:
        return f"{product} step {code} ({process.steps[code].name})"

    def visits(name: str, code: str, weight: int) -> Criterion:
        text = f"The workings give the expected visits per new claim to {named(code)}."
        reference = f"{process.visits(code):.3f}, within {VISITS_TOLERANCE}"
        return seen(f"visits-{key}-{name}", text, weight, reference)

    route = ROUTES[product]
    yield visits("optional", route[route.index("option") + 1], 2)
    yield visits("loop-start", "M5" if product == "Motor" else "H4", 3)
    yield visits("check", route[route.index("loop") - 1], 2)
    code = "M5" if product == "Motor" else "H6"
    text = f"The workings give {named(code)} to the right team."
    yield seen(f"lane-{key}", text, 1, process.steps[code].team, split="regression")
    text = f"The workings count no handler time for {named(process.automated)}."
    reference = "The step is listed as automated, and adds nothing to any team's minutes"
    yield seen(f"automated-{key}", text, 2, reference)
    for team in TEAMS:
        text = f"The workings give the minutes that {team} spends per new {product} claim."
        reference = f"{process.minutes(team):.2f}, within {MINUTES_TOLERANCE}"
        yield seen(f"minutes-{key}-{team.lower()}", text, 3 if team == ASSESSMENT else 2, reference)


def _demand(case: Case) -> Iterator[Criterion]:
    motor, home = case.processes.values()
    text = f"The workings use the right time for Motor step {AMENDED} (Review estimate)."
    reference = f"{motor.steps[AMENDED].minutes} minutes, exact; not {case.printed_minutes}"
    yield seen("amended-minutes", text, 4, reference)
    text = f"The workings use the right time for Home step {QUERIED} (Price repair)."
    reference = f"{home.steps[QUERIED].minutes} minutes, exact; not {QUERIED_MINUTES}"
    yield seen("queried-minutes", text, 3, reference)
    for product in PRODUCTS:
        text = f"The workbook gives {product}'s growth for Q1 to Q4 of 2027."
        rates = ", ".join(f"{rate}%" for rate in case.growth[product])
        yield seen(f"growth-{product.lower()}", text, 2, f"{rates}, exact", split="regression")
        text = f"The workbook forecasts new {product} claims for Q1 to Q4 of 2027."
        claims = "; ".join(f"{case.forecast(product, quarter):,.0f}" for quarter in QUARTERS)
        yield seen(f"forecast-{product.lower()}", text, 1, f"{claims}, each within 2")
    text = "The workbook gives the productive hours of one FTE."
    reference = f"{PRODUCTIVE_HOURS:.2f} a quarter, within 0.5, or the same per week or year"
    yield plain("productive-hours", text, 2, reference)
    text = "The workings give Assessment's required FTE for Q1 to Q4."
    fte = "; ".join(f"{each:.2f}" for each in case.by_quarter(ASSESSMENT))
    yield seen("quarters-assessment", text, 3, f"{fte}, each within {FTE_TOLERANCE}")
    text = "Summary!B10 gives the approved budget, not the earlier bid."
    yield plain("budget", text, 1, f"{pounds(case.budget)}, exact")


def _craft() -> Iterator[Criterion]:
    lines = (
        (
            "visits-live",
            "Visits per claim are formulas.",
            "They refer to branch shares in cells",
            3,
        ),
        (
            "forecast-live",
            "Forecast claims are formulas.",
            "They refer to growth rates in cells",
            2,
        ),
        (
            "quarters-live",
            "Required FTE by quarter is calculated by formulas.",
            "They lead back to forecast claims, minutes per claim and productive hours",
            2,
        ),
        (
            "chart",
            "The Summary has a native chart of required FTE by quarter.",
            "An Excel chart, not a picture, of three teams over four quarters",
            2,
        ),
        ("chart-title", "The chart's title says what it shows.", "Staff or FTE needed", 1),
        ("chart-legend", "The chart's legend names the teams.", ", ".join(TEAMS), 1),
        ("chart-axis-titles", "Both axes of the chart have titles.", "The quarter, and FTE", 1),
        ("labels", "The Summary's figures are labelled.", "Team names, headings and totals", 1),
        ("money-format", "The Summary shows money as pounds.", "£ in the format or the label", 1),
        ("input-colour", "Typed inputs are set apart by colour.", "By their font or their fill", 1),
        ("legible", "The workings can be read as displayed.", "No ### and no cut-off label", 1),
        (
            "notes-scenario",
            "The Notes sheet says which growth scenario is used.",
            "The central scenario",
            1,
        ),
    )
    for id, text, reference, weight in lines:
        yield plain(id, text, weight, reference)
    text = "The Notes sheet says which issue of the Motor map is used."
    reference = "Issue C (16 November 2026), rather than issue B"
    yield seen("notes-issue", text, 1, reference, split="regression")
    text = f"The Notes sheet records that a change by hand to {AMENDED} was accepted."
    yield seen("notes-pen", text, 2, "The Review estimate time follows the initialled correction")
    text = f"The Notes sheet records that the note by hand on {QUERIED} was not accepted."
    reference = f"{QUERIED_MINUTES} minutes for Price repair is only a suggestion, not initialled"
    yield seen("notes-query", text, 1, reference)


def _reply(case: Case) -> Iterator[Criterion]:
    adopted = "It must be what the reply adopts, not an alternative that it mentions."
    total = f"{sum(map(case.recruits, TEAMS))}, exact. {adopted}"
    yield replied("reply-recruits", "The reply gives the total number of recruits.", 5, total)
    text = "The reply concludes on which side of the budget the plan falls."
    yield replied("reply-budget", text, 5, f"{case.verdict.capitalize()} the budget. {adopted}")
    yield replied("reply-shortest", "The reply names the shortest team.", 3, case.shortest)
    yield replied("reply-spare", "The reply names the team with people to spare.", 3, case.spare)
    text = "The reply names the busiest quarter for Assessment."
    yield replied("reply-peak", text, 2, case.peak(ASSESSMENT), split="regression")
    step = {
        "WITHIN": "The Head of Claims may release the vacancies, with no referral",
        "OVER": "Refer the plan to the Resourcing Committee before advertising",
    }
    yield replied("reply-next-step", "The reply gives the next step.", 4, step[case.verdict])
