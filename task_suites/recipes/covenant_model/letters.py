"""The typeset inputs: the facility letter's rules, and an early estimate that is superseded."""

from pathlib import Path

from taskkit.document import Document
from taskkit.fonts import SERIF

from recipes.covenant_model.case import (
    BORROWER,
    EXCEPTIONAL_CAP,
    LENDER,
    LIMIT_STEP,
    MINIMUM_CASH,
    MINIMUM_COVER,
    Case,
)

DEFINITIONS = (
    "<b>Relevant Period</b> means the four financial quarters ending on a Test Date. A "
    "<b>Test Date</b> is each 31 March, 30 June, 30 September and 31 December.",
    "<b>EBITDA</b> means operating profit for the Relevant Period, (a) adding back depreciation "
    f"and amortisation, (b) adding back exceptional costs of up to £{EXCEPTIONAL_CAP},000 in "
    "total for the Relevant Period, and (c) deducting any gain on the disposal of fixed assets.",
    "<b>Borrowings</b> means the principal outstanding under all loans, together with lease "
    "liabilities, but excludes shareholder debt that is subordinated to the Bank.",
    "<b>Cash</b> means bank balances that the Borrower is free to withdraw on demand. "
    "<b>Net Debt</b> means Borrowings less Cash on the Test Date.",
    "<b>Finance Charges</b> means interest on Borrowings for the Relevant Period.",
)
TESTING = (
    "The covenants are tested on the final management accounts that the Borrower's Finance "
    "Director has signed, including any alteration that the Finance Director has initialled, and "
    "for clause 13.3 on the Borrower's treasury reports.",
    "Failure to meet any covenant in clause 13 is an Event of Default. The Bank may then, by "
    "notice, refuse further drawings or demand repayment. A waiver binds the Bank only if it is "
    "given in writing.",
)


def write_facility_letter(case: Case, path: Path) -> None:
    letter = Document(LENDER, "Facility letter CB/2024/0318: extract", "#1b3358", SERIF)
    letter.heading("Facility letter dated 14 March 2024", 15)
    letter.paragraph(
        f"Term and revolving facilities made available by {LENDER} (the <b>Bank</b>) to "
        f"{BORROWER} (the <b>Borrower</b>). Extract of clauses 12 to 14."
    )
    letter.heading("12. Financial definitions")
    for number, text in enumerate(DEFINITIONS, 1):
        letter.clause(f"12.{number}", text)
    _covenants(letter, case.september.limit)
    letter.heading("14. Testing and default")
    for number, text in enumerate(TESTING, 1):
        letter.clause(f"14.{number}", text)
    letter.save(path)


def write_flash_report(case: Case, path: Path) -> None:
    estimate = case.as_printed
    second, third = estimate.quarters[-2:]
    flash = Document(BORROWER, "Q3 2026 flash report", "#1f5c4a")
    flash.heading("Flash report: third quarter of 2026", 15)
    flash.paragraph(f"To: Relationship Director, {LENDER}<br/>From: Financial Controller")
    flash.paragraph("Date: 5 October 2026")
    flash.paragraph(
        "These are first estimates, taken from the ledgers before the quarter is closed. Folding "
        "carton volumes held up over the summer, and the move out of Fenny Orrel is complete."
    )
    rows = [["£000", "Q2 actual", "Q3 estimate"]]
    for line in ("revenue", "gross_profit", "operating_profit"):
        label = line.replace("_", " ").capitalize()
        rows.append([label, f"{getattr(second, line):,}", f"{round(getattr(third, line), -2):,}"])
    flash.table(rows, (75, 35, 35))
    flash.paragraph(
        f"We expect leverage at 30 September of about {estimate.leverage:.2f}x. "
        "Management accounts will follow later this month."
    )
    flash.save(path)


def _covenants(letter: Document, limit: float) -> None:
    letter.heading("13. Financial covenants")
    letter.clause(
        "13.1",
        "<b>Leverage.</b> The ratio of Net Debt to EBITDA on a Test Date shall not exceed the "
        "ratio shown for that date:",
    )
    steps = [
        ("Test Date", "Maximum"),
        ("Up to and including 30 June 2026", f"{limit + LIMIT_STEP:.2f} : 1"),
        ("After 30 June 2026, up to and including 31 March 2027", f"{limit:.2f} : 1"),
        ("After 31 March 2027", f"{limit - LIMIT_STEP:.2f} : 1"),
    ]
    letter.table(steps, (105, 35))
    letter.clause(
        "13.2",
        "<b>Interest cover.</b> The ratio of EBITDA to Finance Charges on a Test Date shall be "
        f"at least {MINIMUM_COVER:.2f} : 1.",
    )
    letter.clause(
        "13.3",
        f"<b>Minimum cash.</b> Cash shall be at least £{MINIMUM_CASH:,},000 at close of business "
        "on every Friday of the quarter ending on the Test Date.",
    )
