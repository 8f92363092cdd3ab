"""The report that the brief asks for, and its flawed twins."""

from pathlib import Path

from matplotlib.figure import Figure

from pytest_mka.taskkit.charts import png, to_picture
from pytest_mka.taskkit.reporting import submit
from pytest_mka.taskkit.twins import flawed, write_twin
from pytest_mka.taskkit.word import Word
from recipes.rotor_clearance import case as facts
from recipes.rotor_clearance.case import Case, Design
from recipes.rotor_clearance.drawings import gap_sketch
from recipes.rotor_clearance.rubric import REPORT, record

TWINS = (
    flawed(
        "wrong-statistical-minimum",
        "The statistical minimum is reported 0.03 mm too high.",
        ["record-statistical-min-mm"],
    ),
    flawed(
        "adopts-wrong-decision",
        "The working and the record are right, but the report adopts another decision.",
        ["decision"],
    ),
    flawed(
        "wrong-radial", "The radial clearance is given without deducting the runout.", ["radial"]
    ),
    flawed("unlabelled-axis", "The chart's value axis has no label or unit.", ["chart-axis"]),
    flawed("clipped-table", "The last column of the loop table runs off the page.", ["table-fits"]),
)
MEANINGS = {
    "RELEASE": "The design may be built as drawn.",
    "GAUGE": "As drawn, every unit must be measured on assembly.",
    "REJECT": "The design must not be built as drawn.",
}
SOURCES = {
    "gasket": "Bought-in list",
    "screw": "Bought-in list",
    "shims": "Bought-in list",
    "bearing": "Bought-in list",
    "recess": "Details; DS-7 table 1",
    "spacer": "Details, ink ECN",
}


def write(case: Case, reference: Path) -> None:
    sketch, chart = png(gap_sketch(case.design), 32), _chart(case.design, "Tolerance (± mm)")
    _submit(case, reference, (sketch, chart), "")
    for twin in TWINS:
        own = _chart(case.design, "") if twin.folder.name == "unlabelled-axis" else chart
        _submit(case, write_twin(twin, reference.parent), (sketch, own), twin.folder.name)


def _chart(design: Design, label: str) -> bytes:
    parts = sorted(design.loop.values(), key=lambda part: part.half)
    figure = Figure((6.4, 2.9))
    axes = figure.add_axes((0.42, 0.17, 0.55, 0.8))
    axes.barh([part.name for part in parts], [part.half for part in parts], color="#1f3a5f")
    axes.set(xlabel=label, ylabel="Dimension", xticks=(0, 0.05, 0.1, 0.15, 0.2))
    axes.spines[["top", "right"]].set_visible(False)
    return png(to_picture(figure), 32)


def _submit(case: Case, folder: Path, figures: tuple[bytes, bytes], fault: str) -> None:
    design = case.design
    statistical = design.statistical_minimum + 0.03 * (fault == "wrong-statistical-minimum")
    decision = design.decision
    if fault == "adopts-wrong-decision":
        decision = "REJECT" if decision == "GAUGE" else "GAUGE"
    summary = _summary(design, decision)
    report = Word(facts.FIRM, f"Rotor clearances: {facts.ASSEMBLY}")
    report.fields({"To": "Chief engineer", "From": "Design office", "Standard": "DS-7, issue 5"})
    report.heading("Decision")
    report.paragraph(summary)
    report.paragraph(_shim_advice(design))
    _governing_gap(report, case, figures[0])
    _loop(report, design, fault)
    _working(report, design, statistical)
    _radial(report, design, 0 if fault == "wrong-radial" else facts.RUNOUT)
    report.heading("Contributions")
    largest = design.loop[design.loose]
    report.paragraph(
        f"The largest contributor is the {largest.name.lower()}, at ±{largest.half:.2f} mm."
    )
    report.picture(figures[1], "Figure 2. Contributions to the worst-case variation.", 140)
    entry = record(design) | {"statistical_min_mm": round(statistical, 3)}
    submit(folder / REPORT, report, entry, f"{summary} The working is in {REPORT}.")


def _summary(design: Design, decision: str) -> str:
    margin = design.worst_minimum - design.required
    return (
        f"The decision is {decision}. {MEANINGS[decision]} The worst-case minimum axial clearance "
        f"is {design.worst_minimum:.3f} mm, {abs(margin):.3f} mm "
        f"{'over' if margin > 0 else 'under'} the {design.required:.2f} mm required."
    )


def _shim_advice(design: Design) -> str:
    advice = (
        "That change is not needed."
        if design.decision == "RELEASE"
        else "I recommend moving that shim to under the lock nut: the design can then be released."
    )
    return (
        "With one shim fewer behind the rotor, the worst-case minimum would be "
        f"{design.reshimmed.worst_minimum:.3f} mm. {advice}"
    )


def _governing_gap(report: Word, case: Case, sketch: bytes) -> None:
    design, (old, current) = case.design, case.revisions
    report.heading("The governing gap")
    report.bullets(
        [
            "The heads of the wear plate's screws stand proud of the plate. The smallest axial gap "
            "lies between them and the rotor's front face (assembly drawing, detail A).",
            f"Shims behind the rotor, in the loop: {design.shims} (detail C). Parked under the "
            f"lock nut, outside the loop: {facts.SHIMS - design.shims} (detail B).",
            f"Sizes are from revision {current} of the part details; revision {old} is "
            "superseded. An approved ECN in ink changes the spacer from "
            f"{case.printed.spacer:.2f} to {design.spacer:.2f} mm.",
        ]
    )
    report.picture(sketch, "Figure 1. The governing gap.", 110)


def _loop(report: Word, design: Design, fault: str) -> None:
    report.heading("The loop (mm)")
    rows = [("Dimension", "Effect", "Nominal", "Limits", "Mean", "±", "Source")]
    for key, part in design.loop.items():
        sizes = (f"{part.nominal:.2f}", part.limits, f"{part.mean:.2f}", f"{part.half:.2f}")
        rows.append(
            (part.name, "Opens" if part.sign > 0 else "Closes", *sizes, SOURCES.get(key, "Details"))
        )
    report.table(
        rows,
        (58, 20, 22, 32, 22, 24, 45) if fault == "clipped-table" else (47, 16, 18, 27, 15, 12, 35),
    )


def _working(report: Word, design: Design, statistical: float) -> None:
    aluminium = design.seat + design.chamber + design.recess
    steps = (
        ("Mean gap", "Signed sum of the means", design.mean_gap),
        ("Worst-case variation", "Sum of the tolerances", design.worst_band),
        (
            "Statistical variation",
            f"{facts.RSS_FACTOR} × RSS of {design.rss:.3f}; each shim ±{facts.SHIM_TOLERANCE}",
            facts.RSS_FACTOR * design.rss,
        ),
        ("End float", f"Bearing {design.bearing}", design.end_float),
        (
            "Cold allowance",
            f"{aluminium:.1f} mm × 11 µm/m·K × {20 - design.coldest} K, for a start at "
            f"{design.coldest} °C",
            design.thermal,
        ),
        (
            "<b>Worst-case minimum</b>",
            "Mean gap less worst-case variation and allowances",
            design.worst_minimum,
        ),
        (
            "<b>Statistical minimum</b>",
            "Mean gap less statistical variation and allowances",
            statistical,
        ),
        (
            "<b>Required</b>",
            f"Table 2, at the defrost speed of {design.speed} rev/min",
            design.required,
        ),
    )
    report.heading("Axial clearance")
    report.table(
        [
            ("Quantity", "Basis", "mm"),
            *((name, basis, f"{value:.3f}") for name, basis, value in steps),
        ],
        (45, 105, 20),
    )


def _radial(report: Word, design: Design, runout: float) -> None:
    deduction = f", less {runout} mm of runout" if runout else ""
    report.heading("Radial clearance")
    report.paragraph(
        f"The smallest bore is {design.bore:.2f} mm and the largest rotor {design.diameter:.2f} "
        f"mm. Half their difference{deduction}, gives "
        f"{(design.bore - design.diameter) / 2 - runout:.3f} mm. This meets the minimum of "
        f"{facts.RADIAL_MINIMUM} mm."
    )
