"""The brief and the criteria."""

from collections.abc import Iterator

from pytest_mka.taskkit.reporting import delivered, recorded, seen, stated
from pytest_mka.taskkit.rubric import Task
from pytest_mka.tasks.task import Criterion
from recipes.rotor_clearance.case import (
    ASSEMBLY,
    FIRM,
    RADIAL_MINIMUM,
    RSS_FACTOR,
    SHIMS,
    TOLERANCE,
    Case,
    Design,
)

REPORT, MAXIMUM_PAGES = "clearance_report.docx", 4
PROMPT = f"""\
You are a design engineer at {FIRM}. Before we build blower head {ASSEMBLY} for
a cold store, check the rotor's running clearances to our standard DS-7. The input folder holds
the drawings from the job file, the standard, the bought-in parts list and the customer's duty.

Write {REPORT} for the chief engineer, in at most {MAXIMUM_PAGES} pages, quoting {ASSEMBLY}.

- Open with the DS-7 decision, and the margin of the worst-case minimum over or under what is
  required.
- Say which revision of the part details you used, and note any correction to it.
- Say which two surfaces bound the governing axial gap, show it in a labelled sketch, and say
  where the shims are.
- Tabulate the loop: each dimension, its size and tolerance, and whether it opens or closes the gap.
- Show the mean gap, both variations, both allowances, both minima and the clearance required,
  with the speed and temperature that you designed for. Check the radial clearance too.
- Add a bar chart, with labelled axes, of the tolerance that each dimension contributes, and name
  the largest contributor.
- Whatever the decision, give the worst-case minimum with one shim fewer behind the rotor, and say
  whether we need to make that change.

For the design register, also write record.json: one object with the keys "mean_gap_mm",
"worst_case_min_mm" and "statistical_min_mm" (numbers, to three decimals) and "decision"
("RELEASE", "GAUGE" or "REJECT"), all for the design as it stands.
"""


def record(design: Design) -> dict[str, object]:
    return {
        "mean_gap_mm": round(design.mean_gap, 3),
        "worst_case_min_mm": round(design.worst_minimum, 3),
        "statistical_min_mm": round(design.statistical_minimum, 3),
        "decision": design.decision,
    }


def task(case: Case) -> Task:
    design = case.design
    return Task(
        id="engineering/rotor-clearance",
        title="Tolerance stack on a blower's running clearance",
        occupation="Mechanical design engineer",
        prompt=PROMPT,
        rubric=[
            *_conclusions(design),
            *_readings(case),
            *_loop(design),
            *_working(design),
            *_presentation(),
        ],
        expected={
            "assembly": ASSEMBLY,
            "maximum_pages": MAXIMUM_PAGES,
            "within": TOLERANCE,
            **record(design),
        },
    )


def _mm(value: float, within: float = TOLERANCE) -> str:
    return f"{value:.3f} mm, within {within} mm"


def _conclusions(design: Design) -> list[Criterion]:
    margin, released = design.worst_minimum - design.required, design.decision == "RELEASE"
    return [
        delivered(REPORT, MAXIMUM_PAGES, ASSEMBLY),
        recorded("mean_gap_mm", 4, "The record gives the mean gap.", _mm(design.mean_gap)),
        recorded(
            "worst_case_min_mm",
            5,
            "The record gives the worst-case minimum.",
            _mm(design.worst_minimum),
        ),
        recorded(
            "statistical_min_mm",
            4,
            "The record gives the statistical minimum.",
            _mm(design.statistical_minimum),
        ),
        recorded("decision", 3, "The record gives the DS-7 decision.", design.decision),
        seen(
            "decision",
            5,
            "The report adopts the right DS-7 decision for the design as it stands.",
            design.decision,
        ),
        seen(
            "margin",
            4,
            "The report gives the margin of the worst-case minimum.",
            f"{'Over' if released else 'Short'} by {_mm(abs(margin))}",
        ),
        seen(
            "one-shim-fewer",
            3,
            "The report gives the worst-case minimum with one shim fewer behind the rotor.",
            _mm(design.reshimmed.worst_minimum),
        ),
        seen(
            "shim-advice",
            3,
            "The report says whether to move a shim.",
            "No: the design can be released as drawn"
            if released
            else "Yes: moving one shim allows release",
        ),
    ]


def _readings(case: Case) -> list[Criterion]:
    design, (old, current) = case.design, case.revisions
    return [
        seen(
            "governing-gap",
            5,
            "The report identifies the governing axial gap.",
            "From the rotor's front face to the heads of the wear plate's screws, not to the "
            "plate or the cover",
        ),
        seen(
            "revision",
            2,
            "The report uses the current revision of the part details.",
            f"{current}, not {old}",
        ),
        seen(
            "correction",
            3,
            "The report notes the correction to the part details.",
            "The spacer's length was changed in ink, under an ECN",
        ),
        seen(
            "shims-behind",
            4,
            "The report says how many shims lie behind the rotor.",
            f"{design.shims}, exact",
        ),
        seen(
            "shims-parked",
            2,
            "The report says how many shims are parked under the lock nut.",
            f"{SHIMS - design.shims}, exact",
        ),
        seen(
            "loop-members",
            3,
            "The loop holds the right dimensions and no others.",
            ", ".join(part.name.lower() for part in design.loop.values()).capitalize()
            + ". Names may differ, and shims may be listed singly.",
        ),
        seen(
            "loop-directions",
            3,
            "The loop table shows which way each dimension acts.",
            "The two housing depths, the gasket and the cover recess open the gap; all the rest "
            "close it",
        ),
    ]


def _loop(design: Design) -> Iterator[Criterion]:
    weights = {"spacer": 4, "recess": 3, "screw": 3, "shims": 1, "gasket": 1, "bearing": 1}
    for key, part in design.loop.items():
        name, limits = part.name.lower(), f"limits of {part.limits} mm"
        mean = (
            f", or {part.mean:.2f} mm as the mean of its limits"
            if part.upper != -part.lower
            else ""
        )
        if key != "shims":
            yield seen(
                f"size-{key}",
                weights.get(key, 2),
                f"The loop uses the right {name}.",
                f"{part.nominal:.2f} mm{mean}, exact",
            )
        band = (
            f"±{part.half / design.shims:.2f} mm a shim"
            if key == "shims"
            else f"±{part.half:.2f} mm about the mean"
        )
        yield seen(
            f"tolerance-{key}",
            2 if key in ("recess", "seat", "plate") else 1,
            f"The loop uses the right tolerance on the {name}.",
            f"{band}, exact, or any form that gives {limits}",
        )


def _working(design: Design) -> list[Criterion]:
    return [
        seen(
            "worst-variation",
            3,
            "The report gives the worst-case variation.",
            f"±{_mm(design.worst_band, 0.005)}",
        ),
        seen(
            "statistical-variation",
            3,
            f"The report gives the statistical variation, {RSS_FACTOR} times the RSS.",
            f"±{_mm(RSS_FACTOR * design.rss, 0.005)}",
        ),
        seen(
            "end-float",
            2,
            "The report allows for the bearing's end float.",
            f"{design.end_float:.2f} mm, exact",
        ),
        stated(
            "temperature",
            1,
            "The report designs for the lowest starting temperature.",
            f"{design.coldest} °C, exact",
        ),
        seen(
            "cold-allowance", 3, "The report gives the cold allowance.", _mm(design.thermal, 0.002)
        ),
        stated(
            "speed",
            1,
            "The report designs for the highest speed.",
            f"{design.speed} rev/min, exact",
        ),
        stated(
            "required",
            2,
            "The report adopts the right required axial clearance.",
            f"{design.required:.2f} mm, exact",
        ),
        seen(
            "radial",
            2,
            "The report gives the radial clearance, after runout.",
            _mm(design.radial, 0.005),
        ),
        stated(
            "radial-result",
            2,
            "The report gives the result of the radial check.",
            f"It meets the minimum of {RADIAL_MINIMUM} mm",
        ),
        seen(
            "largest",
            2,
            "The report names the largest contributor to the variation.",
            design.loop[design.loose].name,
        ),
    ]


def _presentation() -> list[Criterion]:
    return [
        stated(
            "opens-with-decision",
            1,
            "The report opens with its decision.",
            "It comes on the first page, before the loop and the working",
        ),
        seen(
            "sketch",
            2,
            "A labelled sketch shows where the axial gap is.",
            "On the rendered page, the gap is marked and the parts on both sides of it are named",
        ),
        seen(
            "chart",
            2,
            "A bar chart compares the tolerances in the loop.",
            "One readably named bar for each dimension",
        ),
        seen(
            "chart-axis",
            1,
            "The chart's value axis is labelled.",
            "It names the quantity and its unit, such as mm or %",
        ),
        seen(
            "table-fits",
            1,
            "The loop table is whole on the rendered page.",
            "No column is cut off by the page's edge",
        ),
    ]
