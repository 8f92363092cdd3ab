"""The procedure, the order and the stock list."""

from pathlib import Path

from pytest_mka.taskkit.document import Document
from recipes.enzyme_release.case import (
    FIRM,
    MASS_WINDOW,
    MINIMUM_MG_ML,
    PRODUCT,
    STRAY_WELL,
    Case,
)

SECTIONS = {
    "Records": (
        "The notebook says what is in each lane and well. An entry that is struck through is "
        "replaced by the one beside it. A void run is not used for any result.",
        "A gel may be photographed from either face. Lanes are numbered from the ladder's side.",
        "Two ladders are stocked. Tell them apart by their coloured bands, using the maker's card.",
    ),
    "Identity": (
        "Rf is the distance from the top of the resolving gel to the middle of a band, divided by "
        "the distance to the dye front in the same lane.",
        "Fit a straight line to log mass against Rf for all the ladder's bands, and read from it "
        "the apparent mass of each lot's main band.",
        f"A lot passes if that mass is within {MASS_WINDOW:.0%} of the product's expected mass.",
    ),
    "Purity": (
        "Each lot is loaded at 5 µg. The limit standard is 0.25 µg of albumin.",
        "A lot passes if no band but its main one is darker than the limit standard's band on the "
        "same gel. The dye front and specks of stain are not bands. Record the apparent mass of "
        "any band that fails.",
    ),
    "Concentration": (
        f"Each lot is diluted and read in three wells. Discard a well more than {STRAY_WELL:.2f} "
        "from the median of its three. Average the rest and subtract the mean of the blank wells.",
        "Read the result off the day's BSA standard curve, and multiply by the dilution. The BGG "
        "curve is for antibodies only.",
        f"A lot passes at {MINIMUM_MG_ML:.2f} mg/mL or more.",
    ),
    "Decision": (
        "Run all three tests on every lot. RELEASE a lot that passes all three; HOLD any other.",
        "The protein in a lot is its measured concentration times its volume in stock. Only "
        "released lots count towards an order, and they may be combined.",
    ),
}


def write_procedure(path: Path) -> None:
    procedure = Document(FIRM, "QC-114, issue 6. Approved by the quality manager.", "#2c5a3c")
    procedure.heading("QC-114: release testing of purified enzymes", 15)
    for section, (title, clauses) in enumerate(SECTIONS.items(), start=1):
        procedure.heading(f"{section}. {title}")
        for number, text in enumerate(clauses, start=1):
            procedure.clause(f"{section}.{number}", text)
    procedure.save(path)


def order(case: Case) -> str:
    return f"""\
From: Dispatch
To: Quality control
Date: Wednesday 7 October 2026
Subject: Order 5512, {PRODUCT}

Larkhaven Foods want {case.order_mg} mg of {PRODUCT} on Friday. They will take any mix of lots.
Their certificate quotes the expected mass from the product sheet, {case.expected_mass} kDa.

Production expects all six lots to pass. Can you confirm before I book the courier?
"""


def stock(case: Case) -> str:
    rows = (
        f"{lot.name},2026-09-{14 + 2 * index},{lot.ml},quarantine\n"
        for index, lot in enumerate(case.lots)
    )
    return "lot,purified,volume_ml,status\n" + "".join(rows)
