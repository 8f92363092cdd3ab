"""The report that the brief asks for, and its flawed twins."""

from pathlib import Path

from pytest_mka.taskkit.charts import png
from pytest_mka.taskkit.reporting import submit
from pytest_mka.taskkit.twins import flawed, write_twin
from pytest_mka.taskkit.word import Word
from pytest_mka.tasks.twins import Twin
from recipes.solar_roofs import case as facts
from recipes.solar_roofs.case import Case, Roof
from recipes.solar_roofs.maps import results_map
from recipes.solar_roofs.rubric import REPORT


def write(case: Case, reference: Path) -> None:
    maps = {furnished: png(results_map(case, furnished), 48) for furnished in (True, False)}
    _submit(case, reference, maps[True], "")
    for twin in _twins(case):
        _submit(
            case,
            write_twin(twin, reference.parent),
            maps[twin.folder.name != "bare-map"],
            twin.folder.name,
        )


def _twins(case: Case) -> list[Twin]:
    return [
        flawed(
            "wrong-total",
            "The scheme's two yields are added wrongly, which reverses the grant result.",
            ["record-scheme-mwh", "record-qualifies", "grant-margin"],
        ),
        flawed(
            "adopts-third-roof",
            "The table ranks the roofs rightly, but the recommendation takes the third for the "
            "second.",
            ["scheme"],
        ),
        flawed(
            "wrong-height",
            "The tall roof is reported 3 m higher than it is.",
            [f"height-{case.roof('tall').code.lower()}"],
        ),
        flawed(
            "bare-map",
            "The map has no legend, scale bar or north arrow.",
            ["map-legend", "map-scale", "map-north"],
        ),
        flawed(
            "clipped-table", "The last column of the asset table runs off the page.", ["tables-fit"]
        ),
    ]


def _submit(case: Case, folder: Path, picture: bytes, fault: str) -> None:
    total = 2 * case.grant_mwh - case.combined_mwh if fault == "wrong-total" else case.combined_mwh
    summary = _summary(case, total, case.ranking[2 if fault == "adopts-third-roof" else 1])
    report = Word(facts.COUNCIL, f"Solar screening: {case.ward} ward", "#24553a")
    report.fields({"To": "Estates Board", "From": "GIS analyst", "Project": facts.PROJECT})
    report.heading("Recommendation")
    report.paragraph(summary)
    report.paragraph("Both roofs need a structural survey before tender (ES-14, clause 4.3).")
    _ranking(report, case)
    report.picture(picture, f"Figure 1. Council roofs in {case.ward} ward.", 150)
    _screening(report, case, fault)
    _method(report, case)
    record = {
        "ward": case.ward,
        "first_footprint": case.ranking[0].footprint,
        "scheme_mwh": round(total, 1),
        "qualifies": total >= case.grant_mwh,
    }
    submit(folder / REPORT, report, record, f"{summary} The working and the map are in {REPORT}.")


def _summary(case: Case, total: float, second: Roof) -> str:
    margin = total - case.grant_mwh
    outcome = (
        "qualifies for the Clean Roofs grant"
        if margin >= 0
        else "does not qualify for the Clean Roofs grant and goes to the capital programme"
    )
    return (
        f"Take forward {case.ranking[0].label} and {second.label}. The scheme yields {total:.1f} "
        f"MWh a year, {abs(margin):.1f} MWh {'above' if margin >= 0 else 'below'} the threshold of "
        f"{case.grant_mwh} MWh, so it {outcome}."
    )


def _ranking(report: Word, case: Case) -> None:
    report.heading("Ranking")
    rows = [
        (
            "Rank",
            "Asset",
            "Sunny area (m²)",
            "Roof lights",
            "Usable area (m²)",
            "Capacity (kWp)",
            "Mean sun (kWh/m²)",
            "Yield (MWh/yr)",
        )
    ]
    for rank, roof in enumerate(case.ranking, 1):
        counts = (str(roof.sunny_area), str(roof.building.rooflights), str(roof.usable_area))
        rows.append(
            (
                str(rank),
                roof.label,
                *counts,
                f"{roof.kwp:.1f}",
                f"{roof.irradiation:.0f}",
                f"<b>{roof.mwh:.1f}</b>",
            )
        )
    report.table(rows, (13, 47, 19, 14, 19, 18, 20, 20))


def _screening(report: Word, case: Case, fault: str) -> None:
    reasons = {
        "tall": f"its roof is over the {facts.HEIGHT_LIMIT:g} m height limit (clause 2.2)",
        "panels": "the orthophoto shows solar panels on it already (clause 2.3)",
        "leased": "it is leasehold (clause 2.1)",
    }
    report.heading("Assets and exclusions")
    rows = [("Asset", "Footprint", "Height (m)", "Result", "Matched as")]
    for roof in case.assets:
        height = roof.building.height + 3 * (fault == "wrong-height" and roof.role == "tall")
        result = "Excluded" if roof.role in reasons else "Ranked"
        rows.append(
            (roof.label, roof.footprint, f"{height:.1f}", result, roof.building.description)
        )
    report.table(rows, (75, 30, 30, 30, 70) if fault == "clipped-table" else (55, 19, 15, 19, 62))
    report.bullets(
        [f"{case.roof(role).label} is excluded: {why}." for role, why in reasons.items()]
    )
    heritage = case.roof("heritage")
    report.heading("Heritage")
    report.paragraph(
        "Plan CA/7 shows two extensions to the Old Wharf Conservation Area in ink. The adopted "
        f"one takes in {heritage.label}, which is therefore limited to {facts.HERITAGE_CAP} kWp; "
        f"it could otherwise carry {heritage.uncapped_kwp:.0f} kWp. The other, around "
        f"{case.ranking[0].label}, was refused and has no effect. No other asset is in the "
        "conservation area."
    )


def _method(report: Word, case: Case) -> None:
    report.heading("Method")
    report.bullets(
        [
            f"The tile shows {case.ward}: it is the only ward where {case.bearings}.",
            "Assets were matched by shape and by the feature in their street block. The large "
            f"building {case.roof('private').footprint} is not in the register.",
            f"Height is the median over the footprint. The sunny area counts cells with at least "
            f"{facts.LEAST_IRRADIATION} kWh/m² a year; each rooflight takes "
            f"{facts.ROOFLIGHT_AREA} m² from it.",
            f"Capacity is {facts.KWP_PER_M2} kWp/m². Yield is capacity × mean irradiation of the "
            f"sunny area × a performance ratio of {facts.PERFORMANCE_RATIO}.",
            "The 2019 desk study was made under issue 2 of ES-14, now replaced, and was not used.",
        ]
    )
