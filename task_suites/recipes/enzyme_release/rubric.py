"""The brief and the criteria."""

import json
from collections.abc import Iterator

from pytest_mka.taskkit.rubric import Task
from pytest_mka.tasks.task import Criterion
from recipes.enzyme_release.case import FIRM, MINIMUM_MG_ML, PRODUCT, TOLERANCE, Case, Lot

FIGURE_FILE, RESULTS_FILE, MINIMUM_WIDTH = "release_figure.png", "results.json", 1200
FIGURE, RESULTS, ANSWER, VISUAL = (".png",), (".json",), ("answer",), ("visual",)
WITHIN = f"within {TOLERANCE:.0%}"
PROMPT = f"""\
You are a QC scientist at {FIRM}. Six lots of {PRODUCT} are in quarantine, and
Dispatch has an order waiting. The technician has finished the bench work, and it is all in the
input folder. Please assess the lots under QC-114 and tell me whether we can fill the order.

1. {RESULTS_FILE}, for our laboratory system, in this form, with an entry for each lot under its
   letter. Give numbers as numbers.

   {{
     "gel_run": <number of the run that you used>,
     "ladder": "<its catalogue code>",
     "lots": {{
       "K": {{
         "lane": <number>,
         "mass_kda": <apparent mass of the main band>,
         "purity_pass": <true or false>,
         "concentration_mg_ml": <of the undiluted lot>,
         "decision": "<RELEASE or HOLD>"
       }}
     }},
     "released_mg": <total protein in the released lots>,
     "order_met": <true or false>
   }}

2. {FIGURE_FILE}, for the batch record: one figure at least {MINIMUM_WIDTH} pixels wide,
   with a title naming the product, legible throughout, and with labelled axes. It has three
   lettered panels:
   A. the gel photograph, with every lane labelled by what it holds, the ladder's masses shown, and
      any band that fails the purity test marked;
   B. the mass calibration, with the ladder's points, the fitted line and its equation;
   C. each lot's concentration against the minimum, showing which lots are released.

In your reply, say by how many mg we are over or short of the order, why each held lot is held
(with the mass of any band that fails purity), and what data you left out and why.
"""


def results(case: Case) -> dict[str, object]:
    return {
        "gel_run": case.run,
        "ladder": case.ladder.name,
        "lots": {
            lot.name: {
                "lane": lot.lane,
                "mass_kda": lot.mass,
                "purity_pass": lot.pure,
                "concentration_mg_ml": lot.mg_ml,
                "decision": case.decision(lot),
            }
            for lot in case.lots
        },
        "released_mg": case.released_mg,
        "order_met": case.order_met,
    }


def margin(case: Case) -> str:
    difference = abs(case.released_mg - case.order_mg)
    return f"a {'surplus' if case.order_met else 'shortfall'} of {difference:.0f} mg"


def task(case: Case) -> Task:
    return Task(
        id="science/enzyme-release",
        title="Enzyme lot release",
        occupation="Quality control scientist",
        prompt=PROMPT,
        rubric=criteria(case),
        expected={"results": results(case), "tolerance": TOLERANCE, "width": MINIMUM_WIDTH},
    )


def criteria(case: Case) -> list[Criterion]:
    lots = [criterion for lot in case.lots for criterion in _lot(case, lot)]
    return [*_totals(case), *lots, *_reply(case), *_figure_content(case), *_figure_form()]


def _checked(name: str, fact: str, reference: str, weight: int, easy: bool = False) -> Criterion:
    return Criterion(
        name,
        f"{RESULTS_FILE} gives {fact}.",
        weight,
        reference,
        "regression" if easy else "climb",
        target=RESULTS,
        tags=VISUAL,
        check=name.replace("-", "_"),
    )


def _totals(case: Case) -> Iterator[Criterion]:
    yield _checked("order-met", "whether the order can be filled", json.dumps(case.order_met), 5)
    yield _checked("released-mg", "the protein released", f"{case.released_mg} mg, {WITHIN}", 5)
    yield _checked("gel-run", "the valid gel run", f"{case.run}, exact", 2, easy=True)
    yield _checked("ladder", "the ladder on that gel", f"{case.ladder.name}, exact", 3, easy=True)


def _lot(case: Case, lot: Lot) -> Iterator[Criterion]:
    key, whose, faults = lot.name.lower(), f"lot {lot.name}'s", case.faults(lot)
    swapped = lot.name in case.swapped
    yield _checked(f"lane-{key}", f"{whose} lane", f"{lot.lane}, exact", 1 + swapped, not swapped)
    weight = 3 if "identity" in faults else 2
    yield _checked(f"mass-{key}", f"{whose} apparent mass", f"{lot.mass} kDa, {WITHIN}", weight)
    weight = 2 if lot.pure else 4
    yield _checked(f"purity-{key}", f"{whose} purity result", json.dumps(lot.pure), weight)
    reference = f"{lot.mg_ml:.2f} mg/mL, {WITHIN}"
    yield _checked(f"assay-{key}", f"{whose} concentration", reference, 3)
    weight = 5 if lot.name == case.rediluted else 4
    yield _checked(f"decision-{key}", f"the decision on lot {lot.name}", case.decision(lot), weight)


def _reply(case: Case) -> Iterator[Criterion]:
    text = "The reply adopts the right margin over or short of the order."
    reference = f"{margin(case).capitalize()}, within {TOLERANCE * case.released_mg:.0f} mg"
    yield Criterion("reply-margin", text, 4, reference, "climb", target=ANSWER, tags=VISUAL)
    reasons = {
        "identity": "Its main band is of the wrong mass",
        "purity": "It fails purity, on an extra band",
        "concentration": "Its concentration is under the minimum",
    }
    for lot in case.held:
        key, text = lot.name.lower(), f"The reply says why lot {lot.name} is held."
        reference = f"{reasons[case.faults(lot)[0]]}. Not met if it is said to fail another test"
        yield Criterion(f"reason-{key}", text, 3, reference, "climb", target=ANSWER, tags=VISUAL)
        if not lot.pure:
            text = f"The reply gives the mass of the band that fails purity in lot {lot.name}."
            reference = f"{lot.extra_mass} kDa, {WITHIN}"
            yield Criterion(
                f"extra-band-{key}", text, 2, reference, "climb", target=ANSWER, tags=VISUAL
            )
    text = "The reply says why one gel was left out."
    reference = f"Run {case.run - 1} (exact) is void. Either cause will do: no DTT, or not reduced"
    yield Criterion("void-run", text, 1, reference, "regression", target=ANSWER, tags=VISUAL)
    text = "The reply identifies the stray plate reading that was discarded."
    owner = next(lot.name for lot in case.lots if lot.row == case.stray_well[0])
    reference = f"Well {case.stray_well} (exact), or the high well of lot {owner}"
    yield Criterion("stray-well", text, 2, reference, "regression", target=ANSWER)


def _figure_content(case: Case) -> Iterator[Criterion]:
    in_lanes = ", ".join(lot.name for lot in sorted(case.lots, key=lambda lot: lot.lane))
    ladder = ", ".join(map(str, case.ladder.bands))
    impure = " and ".join(f"lot {lot.name}" for lot in case.lots if not lot.pure)
    values = ", ".join(f"{lot.name} {lot.mg_ml:.2f}" for lot in case.lots)
    held = ", ".join(lot.name for lot in case.held)
    facts = {
        "gel-lots": (
            "Panel A labels the six sample lanes with the right lots.",
            f"Moving away from the ladder, which may be on either side: {in_lanes}",
            3,
        ),
        "gel-ladder": (
            "Panel A shows the masses of the ladder's bands.",
            f"From the top, {ladder} kDa, exact",
            2,
        ),
        "gel-marked": (
            "Panel A marks each band that fails purity.",
            f"A mark on the second darkest band of {impure}; no other lot is marked as impure",
            3,
        ),
        "calibration-points": (
            "Panel B plots all the ladder's bands, as log mass against mobility.",
            "Exactly nine points, close to a falling straight line",
            2,
        ),
        "chart-values": (
            "Panel C shows the concentration of all six lots.",
            f"{values} mg/mL, each {WITHIN}",
            2,
        ),
        "chart-decisions": (
            "Panel C shows for each of the six lots whether it is released.",
            f"{held} are held and the rest released",
            2,
        ),
    }
    for name, (text, reference, weight) in facts.items():
        yield Criterion(name, text, weight, reference, "climb", target=FIGURE, tags=VISUAL)


FORM = {
    "figure-title": ("The figure's title names the product.", "WF-7"),
    "figure-panels": ("The figure has three lettered panels.", "A, B and C"),
    "figure-whole": (
        "All three panels are whole and legible.",
        "No axis, data or label is cut off by the edge or hidden by other text",
    ),
    "gel-photograph": ("Panel A shows the gel itself.", "A photograph, not a redrawn diagram"),
    "gel-controls": (
        "Panel A labels the lanes of the limit standard.",
        "The lane next to the ladder, and the one beyond the six lots",
    ),
    "calibration-fit": ("Panel B shows its fit.", "A straight line, with its equation"),
    "calibration-x-label": ("Panel B labels its mobility axis.", "Rf or relative mobility"),
    "calibration-y-label": ("Panel B labels its mass axis.", "Mass or log mass, with its unit"),
    "chart-axis": ("Panel C labels its concentration axis.", "With the unit, mg/mL"),
    "chart-minimum": ("Panel C marks the minimum.", f"At {MINIMUM_MG_ML} mg/mL, exact"),
}


def _figure_form() -> Iterator[Criterion]:
    text = "The figure is delivered in the form asked for."
    reference = f"{FIGURE_FILE}, a PNG at least {MINIMUM_WIDTH} pixels wide (an exact limit)"
    yield Criterion(
        "figure-file", text, 1, reference, "regression", target=FIGURE, check="figure_file"
    )
    for name, (text, reference) in FORM.items():
        yield Criterion(name, text, 1, reference, "regression", target=FIGURE)
