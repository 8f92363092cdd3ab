"""The facility letter, a request to amend it, and an early estimate that is superseded."""

from pathlib import Path
from random import Random
from textwrap import wrap

from pytest_mka.taskkit.document import Document
from pytest_mka.taskkit.fonts import SERIF
from pytest_mka.taskkit.paper import Paper
from pytest_mka.taskkit.pen import Pen
from pytest_mka.taskkit.scan import scan_to_jpeg
from recipes.covenant_model.case import (
    BORROWER,
    EXCEPTIONAL_CAP,
    LENDER,
    LIMIT_STEP,
    MARGINS,
    MINIMUM_CASH,
    MINIMUM_COVER,
    RAISED_CAP,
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
    "Director has signed, and for clause 13.3 on the Borrower's treasury reports. An alteration "
    "by hand counts only if it bears the Finance Director's own initials.",
    "Failure to meet any covenant in clause 13 is an Event of Default. The Bank may then, by "
    "notice, refuse further drawings or demand repayment. A waiver or amendment binds the Bank "
    "only so far as the Bank has agreed to it in writing.",
)


def write_facility_letter(case: Case, path: Path) -> None:
    letter = Document(LENDER, "Facility letter CB/2024/0318: extract", "#1b3358", SERIF)
    letter.heading("Facility letter dated 14 March 2024", 15)
    letter.paragraph(
        f"Term and revolving facilities made available by {LENDER} (the <b>Bank</b>) to "
        f"{BORROWER} (the <b>Borrower</b>). Extract of clauses 12 to 15."
    )
    letter.heading("12. Financial definitions")
    for number, text in enumerate(DEFINITIONS, 1):
        letter.clause(f"12.{number}", text)
    _covenants(letter, case.june.limit - LIMIT_STEP)
    letter.heading("14. Testing and default")
    for number, text in enumerate(TESTING, 1):
        letter.clause(f"14.{number}", text)
    _margin_grid(letter)
    letter.save(path)


def write_request(case: Case, random: Random, path: Path) -> None:
    """Only the bank's ticks tell which of the two requests it agreed to."""
    paper = Paper((210, 230))
    pen = Pen(paper, random)
    paper.text((20, 22), BORROWER.upper(), 15, bold=True)
    paper.line((20, 26), (190, 26), weight=0.6)
    paper.lines((20, 36), [f"The Relationship Director, {LENDER}", "8 September 2026"], 10)
    paper.text((20, 54), "Facility letter CB/2024/0318: request for amendment", 11, bold=True)
    opening = (
        "Closing the Fenny Orrel site has cost more than we planned. We ask the Bank to agree to "
        "the following changes, for the 30 September 2026 Test Date only."
    )
    paper.lines((20, 63), wrap(opening, 100), 10)
    requests = [
        f"A.  In clause 12.2(b), the limit on exceptional costs becomes £{RAISED_CAP},000.",
        f"B.  In clause 13.1, the maximum ratio stays at {case.june.limit:.2f} : 1.",
    ]
    paper.lines((28, 80), requests, 10)
    paper.text((20, 98), "All other terms are unchanged. Please mark and return this letter.")
    pen.write((24, 114), "R.T.", 5)
    paper.text((20, 121), "Finance Director")
    paper.box((20, 134), (170, 74), weight=0.4)
    paper.text((26, 144), f"Reply of {LENDER}, under clause 14.2", bold=True)
    for y, name, agreed in ((158, "A", case.cap_raised), (171, "B", case.limit_held)):
        paper.text((26, y), f"Request {name}")
        for x, caption in ((80, "Agreed"), (125, "Declined")):
            paper.box((x, y - 4), (5, 5))
            paper.text((x + 8, y), caption)
        pen.tick((82.5 if agreed else 127.5, y - 1.5))
    for x, caption, entry in ((26, "Authorised signatory", "H.A."), (110, "Date", "18/9/26")):
        paper.line((x, 195), (x + 60, 195))
        paper.text((x, 200), caption, 9)
        pen.write((x + 8, 193), entry, 5)
    path.write_bytes(scan_to_jpeg(paper, random))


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


def _margin_grid(letter: Document) -> None:
    letter.heading("15. Margin")
    letter.clause(
        "15.1",
        "For the quarter after each Test Date, whether or not the covenants are met, the margin "
        "is the highest in this table that applies to the leverage on that Test Date:",
    )
    bands = [
        (f"Above {floor:.2f} : 1" if floor else "Otherwise", f"{margin:.2f}%")
        for floor, margin in MARGINS.items()
    ]
    letter.table([("Leverage", "Margin a year"), *bands], (105, 35))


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
