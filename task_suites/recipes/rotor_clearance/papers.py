"""The design standard, the list of bought-in parts and the customer's duty."""

import csv
from pathlib import Path

from pytest_mka.taskkit.document import Document
from recipes.rotor_clearance import case as facts
from recipes.rotor_clearance.case import Design


def write_standard(path: Path) -> None:
    standard = Document(facts.FIRM, "Design standard DS-7, issue 5", "#1f3a5f")
    standard.heading("DS-7: running clearances of rotors", 15)
    expansion = " and ".join(
        f"{rate * 1e6:.0f} µm/m·K for {metal.lower()}" for metal, rate in facts.EXPANSION.items()
    )
    clauses = (
        "<b>Sources.</b> Use the latest revision of each drawing. A correction in ink is in force "
        "when it carries a change number (ECN) and approving initials. Never scale a drawing.",
        "<b>Governing gap.</b> The axial clearance is the smallest axial gap between the rotor and "
        "any stationary part, fasteners included. Trace its loop through the faces that touch.",
        "<b>Mean gap.</b> Restate every dimension in the loop as the mean of its limits, with an "
        "equal plus and minus tolerance. The mean gap is the signed sum of these means.",
        "<b>Variation.</b> The worst-case variation is the sum of the plus and minus tolerances. "
        f"The statistical variation is {facts.RSS_FACTOR} times the root of the sum of their "
        "squares (RSS). Each shim counts as a separate part.",
        "<b>Allowances.</b> Allow for the bearing's full end float, and for cold. The cold "
        "allowance is the sum of the nominal lengths of aluminium in the loop, times the "
        "difference between the two expansion rates, times the fall from 20 °C to the lowest "
        f"temperature at which the machine may be started. Take {expansion}.",
        "<b>Minimum clearances.</b> The worst-case and statistical minima are the mean gap, less "
        "that variation, less both allowances. Table 2 gives the clearance required at the highest "
        "speed that the machine may reach.",
        "<b>Radial clearance.</b> Half the difference between the smallest chamber bore and the "
        f"largest rotor, less the rotor's runout, shall be at least {facts.RADIAL_MINIMUM} mm. No "
        "other allowance is made.",
        "<b>Decision.</b> RELEASE when the radial clearance and the worst-case minimum both meet "
        "their requirements. GAUGE, meaning that every unit is measured on assembly, when only the "
        "radial clearance and the statistical minimum do. Otherwise REJECT.",
        "<b>Shims.</b> Where the design cannot be released, move shims before changing a part. "
        "Shims taken from behind the rotor are parked under the lock nut.",
    )
    for number, text in enumerate(clauses, 1):
        standard.clause(str(number), text)
    standard.heading("Table 1. General tolerances")
    lengths = [(f"{length}", f"±{band:.2f}") for length, band in facts.GENERAL_TOLERANCES]
    standard.table([("Length up to (mm)", "Tolerance (mm)"), *lengths], (55, 55))
    standard.heading("Table 2. Axial clearance required")
    speeds = [(f"{speed}", f"{gap:.2f}") for speed, gap in facts.AXIAL_MINIMA]
    standard.table([("Speed up to (rev/min)", "Clearance (mm)"), *speeds], (55, 55))
    standard.save(path)


def write_catalogue(path: Path) -> None:
    rows: list[tuple[object, ...]] = [
        ("ref", "description", "feature", "nominal_mm", "upper_mm", "lower_mm", "max_end_float_mm")
    ]
    for ref, (diameter, width, end_float) in facts.BEARINGS.items():
        rows.append(
            (
                ref,
                f"Ball bearing 20 x {diameter}",
                "width",
                width,
                0,
                -facts.BEARING_UNDERSIZE,
                end_float,
            )
        )
        rows.append((f"CI-{diameter}", "Internal circlip", "thickness", 1.75, 0, -0.06, ""))
    for (ref, (height, under)), style in zip(
        facts.SCREW_HEADS.items(), ("Cap", "Low"), strict=True
    ):
        rows.append(
            (ref, f"{style} head socket screw M4 x 8", "head height", height, 0, -under, "")
        )
    for ref, (thickness, band) in facts.GASKETS.items():
        rows.append((ref, "Fibre gasket", "compressed thickness", thickness, band, -band, ""))
    for ref, thickness, band in (
        ("SH-2030", 0.3, 0.015),
        ("SH-2050", facts.SHIM, facts.SHIM_TOLERANCE),
    ):
        rows.append((ref, "Steel shim 20 x 28", "thickness", thickness, band, -band, ""))
    rows.append(("LN-20", "Lock nut M20", "thickness", 7, 0, -0.25, ""))
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def write_duty(design: Design, path: Path) -> None:
    path.write_text(
        f"""\
From: Applications Engineering
To: Design Office
Subject: {facts.ASSEMBLY} duty for Northmere Cold Stores

The customer has confirmed the duty for the new blowers.

They will normally run at {round(design.speed * 0.08) * 10} rev/min in a loading bay
held at +2 C. During defrost the inverter takes them up to {design.speed} rev/min for about
ten minutes.

The standby unit stands in the freezer hall at {design.coldest} C and has to start from cold without
warning. All units are to be built alike. Crated spares may see -40 C in transit, but are never
run there.
""",
        encoding="utf-8",
    )
