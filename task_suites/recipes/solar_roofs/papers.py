"""The council's own documents: its method, its asset register and an old desk study."""

import csv
from itertools import product
from pathlib import Path
from random import Random

from pytest_mka.taskkit.document import Document
from pytest_mka.taskkit.word import Word
from recipes.solar_roofs import case as facts
from recipes.solar_roofs.case import COUNCIL, USES, WARDS, Case, asset_code


def write_method(case: Case, path: Path) -> None:
    method = Document(COUNCIL, "Estates standard ES-14, issue 3, January 2026", "#24553a")
    method.heading("ES-14: screening roofs for solar panels", 15)
    method.paragraph(
        "This issue replaces issue 2. Studies made under earlier issues shall not be relied on."
    )
    sections = {
        "Data": (
            "The buildings on a tile all lie in one ward. North is at the top. The height raster "
            "is in metres above ground, and the irradiation raster in kWh/m² a year.",
            "A cell belongs to a roof when its centre is inside the building's footprint.",
            "A site note in the asset register gives the shape of the building and a feature in "
            "the same street block. Buildings that are not in the register are not screened.",
        ),
        "Exclusions": (
            "Exclude a building that the council does not hold freehold.",
            f"Exclude a roof whose median height is over {facts.HEIGHT_LIMIT} m, the reach of our "
            "access platform.",
            "Exclude a roof that already carries solar panels. The register does not record "
            "arrays fitted by occupiers, so inspect the orthophoto.",
        ),
        "Capacity and yield": (
            "The sunny area is the area of the roof's cells that receive at least "
            f"{facts.LEAST_IRRADIATION} kWh/m² a year.",
            f"The usable area is the sunny area less {facts.ROOFLIGHT_AREA} m² for every rooflight "
            "on the roof, shaded or not. Rooflights are flush, and show on the orthophoto as "
            "pale rectangles of about 2 m by 3 m.",
            f"Capacity is {facts.KWP_PER_M2} kWp for each m² of usable area. In a conservation "
            f"area, including any adopted extension, it is limited to {facts.HERITAGE_CAP} kWp a "
            "building.",
            "Annual yield in kWh is the capacity in kWp, times the mean irradiation of the sunny "
            f"area, times a performance ratio of {facts.PERFORMANCE_RATIO}.",
        ),
        "Selection": (
            "Rank the roofs that are not excluded by annual yield. The first two form the ward's "
            "scheme.",
            f"This year a scheme qualifies for the Clean Roofs grant if it yields at least "
            f"{case.grant_mwh} MWh a year. Otherwise it is referred to the capital programme.",
            "Screening is not a design. Each selected roof needs a structural survey before "
            "tender.",
        ),
    }
    for part, (heading, clauses) in enumerate(sections.items(), 1):
        method.heading(f"{part}. {heading}")
        for number, text in enumerate(clauses, 1):
            method.clause(f"{part}.{number}", text)
    method.save(path)


def write_register(case: Case, random: Random, path: Path) -> None:
    """Every ward's notes fit the photograph equally well, so the register does not give it away."""
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow(("asset_code", "name", "ward", "tenure", "built", "site_note"))
        sites = {
            ward: case.assets if ward == case.ward else random.sample(case.assets, 7)
            for ward in WARDS
        }
        for ward, (index, use) in product(WARDS, enumerate(USES)):
            roof = sites[ward][index]
            tenure = "Leasehold" if roof.role == "leased" else "Freehold"
            rows.writerow(
                (
                    asset_code(ward, use),
                    f"{ward} {use}",
                    ward,
                    tenure,
                    random.randint(1958, 2009),
                    roof.building.description,
                )
            )


def write_old_study(case: Case, random: Random, path: Path) -> None:
    study = Word(COUNCIL, "Solar desk study", "#24553a")
    study.fields({"Date": "September 2019", "Method": "ES-14, issue 2"})
    study.heading("Best prospect in each ward")
    study.paragraph(
        "Capacity is estimated from gross floor area. No aerial survey was available, and no "
        "allowance is made for shade, access or planning limits."
    )
    rows = [("Ward", "Building", "Indicative capacity (kWp)")]
    for ward in WARDS:
        name = case.roof("panels").name if ward == case.ward else f"{ward} {random.choice(USES)}"
        rows.append((ward, name, str(random.randrange(150, 200, 5))))
    study.table(rows, (40, 75, 55))
    study.save(path)
