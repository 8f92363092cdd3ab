"""The brief and the criteria."""

from collections.abc import Iterator

from pytest_mka.taskkit.reporting import delivered, recorded, seen, stated
from pytest_mka.taskkit.rubric import Task
from pytest_mka.tasks.task import Criterion
from recipes.solar_roofs.case import (
    COUNCIL,
    HEIGHT_LIMIT,
    HEIGHT_TOLERANCE,
    HERITAGE_CAP,
    PROJECT,
    TOLERANCE,
    Case,
)

REPORT, MAXIMUM_PAGES = "solar_screening.docx", 4
WITHIN = f"within {TOLERANCE:.1%}"
PROMPT = f"""\
You are the GIS analyst at {COUNCIL}. The first tile of our aerial survey has
arrived, without labels. Work out which ward it shows, find that ward's council buildings on it,
and screen their roofs for solar panels under our estates standard. The input folder holds the
survey and what Estates and Planning could find.

Write {REPORT} for the Estates Board, in at most {MAXIMUM_PAGES} pages, quoting project {PROJECT}.

- Open with your recommendation: the roofs in the scheme, whether it qualifies for the grant and
  by what margin, and what must happen before tender.
- Say how you recognised the ward, how you calculated yield, and which inputs you set aside.
- For every asset in the ward, give its footprint id and roof height, and any reason to exclude it.
- Rank the rest in a table, with rooflights, usable area, capacity and annual yield. Explain any
  heritage limit, and how you treated each proposed change to the conservation area.
- Include a map that labels the assets, tells ranked roofs from excluded ones and shows the
  conservation area in force, with a legend, a scale bar and a north arrow.

For our tracker, also write record.json: one object with the keys "ward" (its name),
"first_footprint" (the footprint id of the top-ranked roof), "scheme_mwh" (the scheme's annual
yield, a number) and "qualifies" (true or false).
"""


def task(case: Case) -> Task:
    return Task(
        id="logistics_mapping/solar-roofs",
        title="Solar screening of council roofs",
        occupation="GIS analyst",
        prompt=PROMPT,
        rubric=[*_conclusions(case), *_screening(case), *_yields(case), *_presentation()],
        expected={
            "project": PROJECT,
            "maximum_pages": MAXIMUM_PAGES,
            "ward": case.ward,
            "first_footprint": case.ranking[0].footprint,
            "scheme_mwh": [
                round(case.combined_mwh * (1 + side * TOLERANCE), 1) for side in (-1, 1)
            ],
            "qualifies": case.qualifies,
        },
    )


def _conclusions(case: Case) -> list[Criterion]:
    first, second, *_ = case.ranking
    margin, slack = case.combined_mwh - case.grant_mwh, case.combined_mwh * TOLERANCE
    return [
        delivered(REPORT, MAXIMUM_PAGES, PROJECT),
        recorded("ward", 4, "The record names the ward on the tile.", case.ward),
        recorded(
            "first_footprint", 4, "The record gives the top-ranked footprint.", first.footprint
        ),
        recorded(
            "scheme_mwh",
            4,
            "The record gives the scheme's annual yield.",
            f"{case.combined_mwh:.1f} MWh, {WITHIN}",
        ),
        recorded(
            "qualifies",
            5,
            "The record says whether the scheme qualifies for the grant.",
            str(case.qualifies).lower(),
        ),
        seen(
            "scheme",
            5,
            "The report recommends the right two roofs as the scheme.",
            f"{first.label} and {second.label}. The recommendation counts, not a table.",
        ),
        seen(
            "ranking",
            5,
            "The report ranks the eligible roofs in the right order.",
            "Exactly: " + ", ".join(roof.label for roof in case.ranking),
        ),
        seen(
            "grant-margin",
            3,
            "The report gives the scheme's margin against the grant threshold.",
            f"{abs(margin):.1f} MWh {'above' if case.qualifies else 'below'} {case.grant_mwh} "
            f"MWh, within {slack:.1f} MWh, or the same as a percentage",
        ),
        seen(
            "ward-evidence",
            2,
            "The report recognises the ward from features on the tile.",
            f"{case.ward}, because {case.bearings}",
        ),
    ]


def _screening(case: Case) -> Iterator[Criterion]:
    for roof in case.assets:
        code = roof.code.lower()
        yield seen(
            f"footprint-{code}",
            2,
            f"The report matches {roof.label} to its footprint.",
            f"{roof.footprint}, exact",
        )
        if roof.role in ("clear", "heritage", "tall"):
            yield seen(
                f"height-{code}",
                2 if roof.role == "tall" else 1,
                f"The report gives the roof height of {roof.label}.",
                f"{roof.building.height} m, within {HEIGHT_TOLERANCE} m",
            )
    tall, panels, leased, heritage = map(case.roof, ("tall", "panels", "leased", "heritage"))
    yield seen(
        "excluded-tall",
        3,
        f"The report excludes {tall.label} for the right reason.",
        f"Its roof is over the height limit of {HEIGHT_LIMIT:g} m",
    )
    yield seen(
        "excluded-panels",
        4,
        f"The report excludes {panels.label} for the right reason.",
        "It already carries solar panels",
    )
    yield stated(
        "excluded-leased",
        2,
        f"The report excludes {leased.label} for the right reason.",
        "It is leasehold",
    )
    yield seen(
        "heritage-adopted",
        4,
        "The report identifies the asset that lies in the conservation area.",
        f"{heritage.label} alone, through the adopted extension",
    )
    yield seen(
        "heritage-refused",
        3,
        "The report treats the refused extension correctly.",
        f"It says that this extension has no effect, and does not limit {case.ranking[0].label}",
    )


def _yields(case: Case) -> Iterator[Criterion]:
    for roof in case.ranking:
        code, capped = roof.code.lower(), roof.role == "heritage"
        capacity = (
            f"{HERITAGE_CAP} kWp, exact: the heritage limit"
            if capped
            else f"{roof.kwp:.1f} kWp, {WITHIN}"
        )
        yield seen(
            f"rooflights-{code}",
            2,
            f"The report counts the rooflights of {roof.label}.",
            f"{roof.building.rooflights}, exact",
        )
        yield seen(
            f"area-{code}",
            3,
            f"The report gives the usable area of {roof.label}.",
            f"{roof.usable_area} m², {WITHIN}",
        )
        yield seen(
            f"capacity-{code}",
            4 if capped else 1,
            f"The report gives the capacity adopted for {roof.label}.",
            capacity,
        )
        yield seen(
            f"yield-{code}",
            3,
            f"The report gives the annual yield of {roof.label}.",
            f"{roof.mwh:.1f} MWh, {WITHIN}, or the same in kWh",
        )


def _presentation() -> list[Criterion]:
    return [
        stated(
            "opens-with-recommendation",
            1,
            "The report opens with its recommendation.",
            "It comes on the first page, before the method and the tables",
        ),
        stated(
            "structural-survey",
            1,
            "The report says what must happen before tender.",
            "A structural survey of each selected roof",
        ),
        stated(
            "yield-method",
            1,
            "The report says how yield was calculated.",
            "Capacity times mean irradiation times a performance ratio of exactly 0.82",
        ),
        stated(
            "old-study",
            1,
            "The report says that it set aside the old desk study.",
            "The 2019 study is named as superseded or not relied on",
        ),
        seen(
            "map-labels",
            3,
            "The report's map locates and labels the assets.",
            "On the rendered page, all seven have a readable name or code",
        ),
        seen(
            "map-status",
            2,
            "The map tells ranked roofs from excluded ones.",
            "By colour, hatching or symbol",
        ),
        seen(
            "map-heritage",
            2,
            "The map shows the conservation area in force.",
            "It covers two adjoining street blocks, one north of the other",
        ),
        seen("map-legend", 1, "The map has a legend.", "It explains the map's colours or symbols"),
        seen("map-scale", 1, "The map has a scale bar.", "A drawn bar with its length and unit"),
        seen(
            "map-north",
            1,
            "The map has a north arrow.",
            "An arrow or compass mark on or beside the map",
        ),
        seen(
            "tables-fit",
            1,
            "The report's tables are whole on the rendered page.",
            "There is a ranking table, and no column of any table is cut off by the page's edge",
        ),
    ]
