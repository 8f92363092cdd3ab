"""What comes from the bench: the notebook, the standard curve, the plate and the ladder card."""

from pathlib import Path
from random import Random

from PIL import Image

from pytest_mka.taskkit.paper import INK, Paper, Point, arc
from pytest_mka.taskkit.pen import Pen
from pytest_mka.taskkit.photo import on_desk, photograph
from pytest_mka.taskkit.scan import scan_to_pdf
from recipes.enzyme_release.case import FIRM, LADDERS, PRODUCT, Case, Lot
from recipes.enzyme_release.gel import mobility

STANDARDS = (0, 125, 250, 500, 750, 1000)


def write_notebook(case: Case, random: Random, path: Path) -> None:
    page = Paper((170, 200))
    pen = Pen(page, random)
    page.text((18, 13), f"{FIRM}   QC notebook 12", 10, bold=True)
    page.text((160, 13), "Page 47", 10, align="right")
    for y in range(26, 195, 10):
        page.line((8, y), (162, y), colour="#b5c6d8")
    page.line((16, 18), (16, 194), colour="#dba5a5")
    notes = (
        f"6 OCT 2026   {PRODUCT}, 6 lots",
        f"Run {case.run - 1} void - no DTT in sample buffer.",
        f"Repeated as run {case.run}, reduced.",
        "Lane 1 ladder, lanes 2 and 9 limit std,",
        "lane 10 buffer only.",
    )
    for line, words in enumerate(notes):
        pen.write((19, 25 + 10 * line), words)
    for x, heading in ((20, "Lot"), (42, "Gel lane"), (82, "Wells"), (116, "Dilution")):
        pen.write((x, 85), heading)
    for line, lot in enumerate(case.lots):
        _notebook_row(pen, 95 + 10 * line, case, lot)
    pen.write((19, 165), "Bradford blank in wells A1-3.")
    pen.write((19, 175), "Corrections checked against tubes.")
    pen.write((120, 185), "J.O. 6/10/26")
    scan_to_pdf([page], random, path)


def _notebook_row(pen: Pen, y: float, case: Case, lot: Lot) -> None:
    lane, dilution = [str(lot.lane)], [f"1 in {lot.dilution}"]
    if lot.name in case.swapped:
        lane.insert(0, str(sum(case.lot(name).lane for name in case.swapped) - lot.lane))
    if lot.name == case.rediluted:
        dilution.insert(0, f"1 in {case.struck_dilution}")
    pen.write((22, y), lot.name, 3.8)
    pen.write((82, y), f"{lot.row}1-3", 3.8)
    for x, width, entries in ((46, 5, lane), (116, 18, dilution)):
        for index, words in enumerate(entries):
            pen.write((x + index * (width + 5), y), words, 3.8)
        if len(entries) > 1:
            for rise in (1.4, 2.3):
                pen.strike((x - 1.5, y - rise), width + 2)


def standard_curve(case: Case, random: Random) -> Image.Image:
    page = Paper((230, 175))
    page.text((26, 13), "Bradford assay: standard curves", 14, bold=True)
    page.text((26, 19), "Plate reader 2, 595 nm, 6 October 2026. Means of three wells.", 9)
    _axes(page)
    curves = (("Bovine serum albumin (BSA)", 1.0), ("Bovine gamma globulin (BGG)", 0.7))
    keys = zip(random.sample(curves, 2), (INK, "#ffffff"), (33, 39), strict=True)
    page.box((30, 28), (64, 15), fill="#ffffff")
    for (name, response), fill, y in keys:
        line = [_plotted(c, response * case.absorbance(c)) for c in range(0, 1001, 20)]
        page.line(*line, weight=0.35)
        for c in STANDARDS:
            read = response * case.absorbance(c) * random.gauss(1, 0.006)
            page.shape(arc(_plotted(c, read), 1.2), fill=fill, weight=0.3)
        page.shape(arc((35, y), 1.2), fill=fill, weight=0.3)
        page.text((39, y + 1.1), name, 9.5)
    return photograph(on_desk(page.image(160), random), random, tilt=0.02, noise=0.008)


def _plotted(micrograms_ml: float, absorbance: float) -> Point:
    return 26 + 0.19 * micrograms_ml, 155 - 130 * absorbance


def _axes(page: Paper) -> None:
    for step in range(51):
        major = step % 5 == 0
        weight, colour = (0.2, "#777777") if major else (0.1, "#bbbbbb")
        x, y = _plotted(20 * step, step / 50)
        page.line((x, 25), (x, 155), weight=weight, colour=colour)
        page.line((26, y), (216, y), weight=weight, colour=colour)
        if major:
            page.text((x, 160), str(20 * step), 9, align="centre")
            page.text((24, y + 1.1), f"{step / 50:.1f}", 9, align="right")
    page.text((121, 168), "Protein in the diluted sample (µg/mL)", 10, align="centre")
    page.lines((4, 82), ("A595", "less", "blank"), 10)


def plate_readings(case: Case, random: Random) -> str:
    blank = random.uniform(0.38, 0.44)
    levels = {lot.row: case.absorbance(1000 * lot.mg_ml / lot.dilution) for lot in case.lots}
    lines = ["well,raw_absorbance_595_nm"]
    for row in "ABCDEFG":
        scatter = random.uniform(0.002, 0.007)
        for column, error in enumerate(random.sample((-scatter, 0, scatter), 3), start=1):
            bubble = 0.23 * (f"{row}{column}" == case.stray_well)
            lines.append(f"{row}{column},{blank + levels.get(row, 0) + error + bubble:.3f}")
    return "\n".join(lines) + "\n"


def ladder_card() -> Image.Image:
    card = Paper((120, 140))
    card.text((8, 12), "Tern Reagents: prestained protein ladders", 13, bold=True)
    card.text((8, 18), "Apparent masses on 12% Tris-glycine gels. Store at -20 °C.", 9)
    for x, ladder in zip((22, 72), LADDERS, strict=True):
        card.text((x + 8, 29), ladder.name, 12, bold=True, align="centre")
        card.text((x + 19, 34), "kDa", 9)
        card.box((x - 1, 32), (18, 100), fill="#eef1f8")
        for mass in ladder.bands:
            y = 32 + 100 * mobility(mass)
            card.line((x + 2, y), (x + 14, y), weight=1.4, colour=ladder.colour(mass))
            card.text((x + 19, y + 1.2), str(mass), 10)
    return card.image(170)
