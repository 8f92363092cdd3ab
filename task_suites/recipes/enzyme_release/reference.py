"""The reference submission, and its flawed twins."""

import json
from dataclasses import replace
from pathlib import Path

from PIL import Image

from pytest_mka.taskkit.twins import flawed, write_twin
from recipes.enzyme_release import figure
from recipes.enzyme_release.case import MASS_WINDOW, MINIMUM_MG_ML, Case, Lot
from recipes.enzyme_release.rubric import FIGURE_FILE, RESULTS_FILE, criteria, margin, results


def write_submissions(case: Case, photo: Image.Image, task: Path) -> None:
    drawn = figure.draw(case, photo)
    _submit(task / "reference", case, drawn)

    fault = "The calibration panel has no axis labels."
    twin = flawed("no-axis-labels", fault, ["calibration-x-label", "calibration-y-label"])
    _submit(write_twin(twin, task), case, figure.draw(case, photo, axis_labels=False))

    twin = flawed("lanes-mislabelled", "Two lots are swapped in the gel's labels.", ["gel-lots"])
    _submit(write_twin(twin, task), case, figure.draw(_with_lanes_swapped(case), photo))

    cut_off = ["figure-whole", "calibration-points", "chart-values", "chart-decisions"]
    twin = flawed("clipped-figure", "The right side of the figure is cut off.", cut_off)
    _submit(write_twin(twin, task), case, drawn.crop((0, 0, int(drawn.width * 0.87), drawn.height)))

    fault = "The reply lists the released total, but sets all six lots against the order."
    twin = flawed("held-lots-counted", fault, ["reply-margin"])
    _submit(write_twin(twin, task), case, drawn, _counting_held_lots(case))

    misread = _with_struck_dilution(case)
    given = {criterion.id: criterion.reference for criterion in criteria(misread)}
    spoiled = [c.id for c in criteria(case) if given.get(c.id) != c.reference]
    twin = flawed(
        "struck-dilution", f"Lot {case.rediluted}'s struck-out dilution is used.", spoiled
    )
    _submit(write_twin(twin, task), misread, figure.draw(misread, photo))


def _submit(folder: Path, case: Case, drawn: Image.Image, supply: str = "") -> None:
    drawn.save(folder / FIGURE_FILE)
    (folder / RESULTS_FILE).write_text(json.dumps(results(case), indent=2) + "\n", encoding="utf-8")
    (folder / "answer.md").write_text(_answer(case, supply or _supply(case)), encoding="utf-8")


def _supply(case: Case) -> str:
    return (
        f"**Order 5512 {'can' if case.order_met else 'cannot'} be filled.** The released lots hold "
        f"{case.released_mg:.0f} mg against {case.order_mg} mg ordered: {margin(case)}."
    )


def _counting_held_lots(case: Case) -> str:
    total = sum(lot.mg_ml * lot.ml for lot in case.lots)
    return (
        f"**Order 5512 can be filled.** The released lots hold {case.released_mg:.0f} mg and all "
        f"six hold {total:.0f} mg. I have set {total:.0f} mg against the {case.order_mg} mg "
        f"ordered: a surplus of {total - case.order_mg:.0f} mg."
    )


def _with_lanes_swapped(case: Case) -> Case:
    first, second, *_ = (lot for lot in case.lots if lot.pure)
    lanes = {first.lane: second.lane, second.lane: first.lane}
    lots = (replace(lot, lane=lanes.get(lot.lane, lot.lane)) for lot in case.lots)
    return replace(case, lots=tuple(lots))


def _with_struck_dilution(case: Case) -> Case:
    lot = case.lot(case.rediluted)
    wrong = replace(lot, mg_ml=round(lot.mg_ml * case.struck_dilution / lot.dilution, 2))
    return replace(case, lots=tuple(wrong if other == lot else other for other in case.lots))


def _answer(case: Case, supply: str) -> str:
    released = ", ".join(lot.name for lot in case.lots if lot not in case.held)
    held = "\n".join(f"- Lot {lot.name} fails {_reason(case, lot)}." for lot in case.held)
    return f"""\
{supply}

Release: {released}.

Hold:
{held}

Data left out:
- Gel run {case.run - 1} is void: its sample buffer had no DTT. All gel results come from run \
{case.run}, with ladder {case.ladder.name}.
- Well {case.stray_well} reads far above the other two of its lot, and is discarded (QC-114, 4.1).

Concentrations are read off the BSA curve. The values are in {RESULTS_FILE}, and the figure for \
the batch record is {FIGURE_FILE}.
"""


def _reason(case: Case, lot: Lot) -> str:
    test = case.faults(lot)[0]
    found = {
        "identity": f"its main band runs at {lot.mass} kDa, more than {MASS_WINDOW:.0%} from the "
        f"expected {case.expected_mass} kDa",
        "purity": f"a band at {lot.extra_mass} kDa is darker than the limit standard",
        "concentration": f"{lot.mg_ml:.2f} mg/mL is under the minimum of {MINIMUM_MG_ML:.2f}",
    }
    return f"{test}: {found[test]}"
