"""The inputs that are text: the planning standard, the claims, the staff and the budget."""

from datetime import datetime
from pathlib import Path

from xlsxwriter import Workbook  # type: ignore[import-untyped]

from pytest_mka.taskkit.document import Document
from recipes.workforce_plan.case import (
    FIRM,
    OCCUPANCY,
    ON_COST,
    SALARIES,
    SHRINKAGE,
    WEEKLY_HOURS,
    WEEKS,
    Case,
    pounds,
)

STANDARD = {
    "Demand": (
        "Plan for Motor and Home. Travel claims are handled by an outside administrator.",
        "Forecast each quarter's new claims from the same quarter of the year before, with the "
        "growth in the actuaries' central scenario, read to the whole percent. Leave out reopened "
        "claims: the step times allow for them.",
    ),
    "Work per claim": (
        "Use the latest issue of each process map. A change by hand counts only if the process "
        "owner has initialled and dated it.",
        "A step belongs to the team in whose lane it is drawn. Decisions, and steps done by the "
        "claims system, take none of a handler's time.",
        "A claim that is sent back repeats every step from the one it returns to, and can be sent "
        "back again at the same rate, without limit.",
        "All work on a claim falls in the quarter in which the claim is new.",
    ),
    "Capacity": (
        f"One full-time equivalent (FTE) is paid for {WEEKLY_HOURS} hours a week, and a quarter "
        f"has {WEEKS} weeks. Leave, sickness and training take {SHRINKAGE}% of paid hours. Plan "
        f"to fill {OCCUPANCY}% of the hours that remain with claims work.",
        "A team's required FTE is that of its own busiest quarter.",
        "Available FTE counts handlers only. Leave out, for the whole year, any post whose holder "
        "leaves before the plan year ends.",
    ),
    "Recruitment": (
        "Recruits are full-time. Round each team's shortfall up to a whole person, and round "
        "nothing before that. Skills differ, so a surplus in one team does not offset a shortfall "
        "in another.",
        f"Cost each recruit for a full year, at salary plus {ON_COST}% for employer's costs.",
        "The Head of Claims may release the vacancies if the total cost is within the budget. "
        "Otherwise the plan goes to the Resourcing Committee before any post is advertised.",
    ),
}


def write_standard(path: Path) -> None:
    document = Document(FIRM, "OP-14 Workforce planning standard, edition 5", "#1f4e5f")
    document.heading("OP-14 Workforce planning standard", 16)
    document.paragraph("Applies to the Claims Centre from plan year 2027 (January to December).")
    for section, (heading, clauses) in enumerate(STANDARD.items(), 1):
        document.heading(f"{section}. {heading}")
        for number, text in enumerate(clauses, 1):
            document.clause(f"{section}.{number}", text)
    document.save(path)


def write_claims(case: Case, path: Path) -> None:
    rows = [f"2026-{m.number:02},{m.region},{m.product},{m.new},{m.reopened}" for m in case.months]
    lines = ["month,region,product,new_claims,reopened_claims", *rows]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def write_staff(case: Case, path: Path) -> None:
    with Workbook(path, {"default_date_format": "d mmm yyyy"}) as book:
        book.set_properties({"author": FIRM, "created": datetime(2026, 12, 31)})
        sheet = book.add_worksheet("Posts")
        sheet.set_column("A:E", 15, book.add_format({"align": "left"}))
        sheet.write(
            "A1", "Claims Centre posts at 31 December 2026", book.add_format({"bold": True})
        )
        header = book.add_format({"bold": True, "bg_color": "#e2e2e2", "bottom": 1})
        sheet.write_row("A3", ("Post", "Team", "Role", "FTE", "Leaving date"), header)
        for row, post in enumerate(case.posts, 3):
            sheet.write_row(
                row, 0, (f"CC-{198 + row}", post.team, post.role, post.fte, post.leaves)
            )
        sheet.freeze_panes(3, 0)


def write_budget(case: Case, path: Path) -> None:
    salaries = "\n".join(f"  {team}: GBP {salary:,}" for team, salary in SALARIES.items())
    message = f"""\
From: Finance Business Partner <finance@ombrey-vale.example>
To: Head of Claims <claims@ombrey-vale.example>
Date: Mon, 04 Jan 2027 09:12:00 +0000
Subject: Re: 2027 recruitment budget
Content-Type: text/plain; charset=utf-8

The board did not take the full bid. The budget for all Claims Centre recruits in 2027,
replacements included, is {pounds(case.budget)}, inclusive of employer's costs.

Starting salaries for handlers:
{salaries}

> We have put in a bid of {pounds(case.budget + 45_000)} for next year's recruits.
> Can you confirm it, and send the starting salaries?
"""
    path.write_text(message, encoding="utf-8")
