"""The planner's words: notes for the workbook, and the reply to the Head of Claims."""

from recipes.workforce_plan.case import AMENDED, QUERIED, QUERIED_MINUTES, TEAMS, Case, pounds


def notes(case: Case) -> list[str]:
    motor, home = case.processes.values()
    return [
        "Motor follows map PM-M01 issue C of 16 November 2026. Issue B is superseded and not used.",
        amendment(case),
        f"Home follows map PM-H01 issue E. The note that {QUERIED} could be {QUERIED_MINUTES} "
        f"minutes is not initialled, so the printed {home.steps[QUERIED].minutes} stands.",
        f"{motor.automated} and {home.automated} are done by the claims system and take no "
        "handler time (OP-14, 2.2).",
        f"Rework returns to {motor.returns_to} and {home.returns_to}. It can recur, so visits in "
        "the loop are divided by the pass rate (2.3).",
        "Growth is read from the central scenario; the stretch scenario is not used. Travel and "
        "reopened claims are left out (1.1 and 1.2).",
        "Team leaders, and handlers who leave in 2027, are not counted as available (3.3).",
        "The budget is the figure that Finance confirmed on 4 January, not the earlier bid.",
    ]


def amendment(case: Case) -> str:
    step = case.processes["Motor"].steps[AMENDED]
    change = f"from {case.printed_minutes} to {step.minutes} minutes"
    if step.minutes == case.printed_minutes:
        return "Motor step times are as printed on the map."
    return f"The process owner changed {AMENDED} ({step.name}) by hand {change}, and initialled it."


def answer(case: Case, adopted: Case | None = None) -> str:
    """The reply. Given `adopted`, it lists the figures of `case` but concludes from the other."""
    plan = adopted or case
    rows = "\n".join(
        f"| {team} | {case.peak(team)} | {case.required(team):.1f} | {case.available(team):.1f} "
        f"| {case.recruits(team)} |"
        for team in TEAMS
    )
    if adopted:
        basis = (
            f"With that change we would need {_cost(case)}, as in the table. Until the map is "
            "reissued I have based my advice on the printed time."
        )
    else:
        basis = "Each team is sized for its busiest quarter."
    action = (
        "You may release the vacancies now"
        if plan.verdict == "WITHIN"
        else "Take the plan to the Resourcing Committee before any post is advertised"
    )
    return f"""\
For 2027 we need {_cost(plan)} of {pounds(plan.budget)}. {action} (OP-14, 4.3).

| Team | Busiest quarter | Required FTE | Available FTE | Recruits |
|---|---|---|---|---|
{rows}

{case.shortest} is the shortest, by {case.gap(case.shortest):.1f} FTE. {case.spare} has \
{-case.gap(case.spare):.1f} FTE to spare, which the standard does not let us offset.

{amendment(case)} {basis}

The model and my other judgements are in workforce_plan.xlsx.
"""


def _cost(case: Case) -> str:
    return (
        f"{sum(map(case.recruits, TEAMS))} recruits, costing {pounds(case.cost)} a year, which is "
        f"{pounds(abs(case.headroom))} {case.verdict.lower()} the budget"
    )
