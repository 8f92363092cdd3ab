"""What the technician sent: a photograph of the board, and the oscilloscope's screen."""

from random import Random

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from pytest_mka.taskkit import photo
from pytest_mka.taskkit.charts import png, to_picture
from pytest_mka.taskkit.diagram import caption
from pytest_mka.taskkit.paper import Paper, Point, arc
from pytest_mka.taskkit.photo import Pixels
from recipes.circuit_lecture.case import Case, bands

SIZE, SCALE = (1400, 900), 5  # Pixels, and pixels to a millimetre of the artwork.
PAINT = {
    "black": "#161412",
    "brown": "#63361a",
    "red": "#d41c1c",
    "orange": "#fa7c10",
    "yellow": "#fbe51c",
    "green": "#1e9440",
    "blue": "#1c52cc",
    "violet": "#8a34c2",
    "grey": "#85878a",
    "white": "#fbfbf8",
    "gold": "#a3842c",
}
BAND_PLACES = (-66, -34, -4, 66)
PLACES = [(x, y) for y in (46.0, 88.0, 130.0) for x in (66.0, 214.0)]
SILK = "#f2f2ec"


def board_photo(case: Case, random: Random) -> Image.Image:
    values = {"R1": case.r1, "R2": case.r2, "R3": case.r3, "R4": case.r4, "R5": case.r5}
    values["RL"] = case.load
    places = dict(zip(values, random.sample(PLACES, len(PLACES)), strict=True))
    artwork = photo.to_pixels(_artwork(places).image(dpi=127).resize(SIZE))
    scene = artwork * photo.texture(SIZE, random, "#f4f4f4", 160, 0.04)
    # Assemblers fit resistors either way round; one of the two that matter is always reversed.
    turned = {random.choice(("R2", "R5")), random.choice(("R1", "R3", "R4"))}
    for name, (x, y) in places.items():
        column, row = int(x * SCALE), int(y * SCALE)
        patch = scene[row - 60 : row + 60, column - 170 : column + 170]
        patch[:] = _resistor(patch, values[name], name in turned, random)
    return photo.photograph(photo.to_image(scene), random, tilt=0.025, shade=0.22, softness=0.9)


def scope_screen(case: Case, random: Random) -> bytes:
    figure = Figure(figsize=(8, 7), facecolor="#14171c")
    axes = figure.add_axes((0.04, 0.1, 0.92, 0.84), facecolor="black", xlim=(-5, 5), ylim=(-4, 4))
    axes.set(xticks=range(-5, 6), yticks=range(-4, 5), xticklabels=[], yticklabels=[])
    axes.grid(color="#5c5c5c")
    axes.spines[:].set_color("#9a9a9a")
    axes.tick_params(length=0)
    fifths = np.arange(-25, 26) / 5
    axes.plot(fifths, 0 * fifths, "|", 0 * fifths, fifths, "_", color="#a5a5a5", markersize=7)
    time = np.linspace(-5, 5, 700)
    trace = case.peak_divisions * np.sin(2 * np.pi * time / case.period_divisions)
    axes.plot(time, trace + [random.gauss(0, 0.008) for _ in time], color="#ffe81a", linewidth=1.6)
    channel = f"CH1  {case.millivolts_a_division} mV/div  DC  Probe 1X"
    figure.text(0.04, 0.04, channel, color="#ffe81a", size=15)
    timebase = f"Time  {case.microseconds_a_division} µs/div"
    figure.text(0.96, 0.04, timebase, color="white", size=15, ha="right")
    figure.text(0.04, 0.958, "STOP", color="#ff6b5e", size=13)
    figure.text(0.96, 0.958, "Trigger CH1 rising 0.00 V", color="white", size=13, ha="right")
    return png(to_picture(figure, 110), 24)


def _artwork(places: dict[str, Point]) -> Paper:
    """The board from above, without its resistors. Its tracks are on the underside."""
    paper = Paper((SIZE[0] / SCALE, SIZE[1] / SCALE))
    paper.box((0, 0), (280, 180), weight=0, fill="#7f8a96")
    paper.box((13, 14), (258, 158), weight=0, fill="#525a63")
    paper.box((11, 11), (258, 158), weight=0, fill="#17613a")
    for corner in ((19, 19), (261, 19), (19, 161), (261, 161)):
        _pad(paper, corner, 4.5, "#39404a")
    paper.text(
        (140, 162), "EE104 DEMO BOARD  DB-7 REV 3", 17, bold=True, align="centre", colour=SILK
    )
    for name, (x, y) in places.items():
        paper.text((x, y - 11), name, 20, bold=True, align="centre", colour=SILK)
        _pad(paper, (x - 30, y), 3.2)
        _pad(paper, (x + 30, y), 3.2)
    for name, y in (("U1", 46), ("U2", 126)):
        _chip(paper, (140, y), name)
    paper.box((127, 82), (30, 13), weight=0, fill="#0d3a23")
    paper.box((125, 80), (30, 13), weight=0, fill="#b3352b")
    caption(paper, (116, 86), "C1", 20, SILK)
    for x, names in ((21, ("IN", "0V")), (259, ("OUT", "V+", "V–"))):
        for y, name in zip((67, 109, 146), names, strict=False):
            _pad(paper, (x, y), 3.6)
            caption(paper, (x, y - 8), name, 14, SILK)
    return paper


def _pad(paper: Paper, at: Point, radius: float, middle: str = "#eef0f2") -> None:
    paper.shape(arc(at, radius), weight=0.3, colour="#5d6368", fill="#aeb4b9")
    paper.shape(arc(at, radius / 2), weight=0, fill=middle)


def _chip(paper: Paper, at: Point, name: str) -> None:
    x, y = at
    paper.box((x - 18, y - 9), (39, 25), weight=0, fill="#0d3a23")
    for pin in range(4):
        paper.box((x - 17 + 10 * pin, y - 15), (4, 30), weight=0, fill="#c3c8cc")
    paper.box((x - 19, y - 11), (38, 22), weight=0, fill="#232326")
    paper.shape(arc((x - 15, y + 7), 1.5), weight=0, fill="#3d3d42")
    caption(paper, at, "HX741", 16, "#b9b9b4")
    caption(paper, (x - 28, y), name, 20, SILK)


def _resistor(under: Pixels, resistance: int, turned: bool, random: Random) -> Pixels:
    """A shaded body, with its leads and shadow, lying a little askew."""
    down, along = np.mgrid[-60:60, -170:170].astype(np.float32)
    down += along * random.uniform(-0.025, 0.025)
    along *= -1 if turned else 1
    ends = np.sqrt((1 - (np.abs(along) / 100) ** 10).clip(1e-4))
    radius = (27 + 6 * np.exp(-(((np.abs(along) - 68) / 24) ** 2))) * ends
    body = (radius - np.abs(down)).clip(0, 1)
    lead = (4.5 - np.abs(down)).clip(0, 1) * (np.abs(along) < 151)
    shadow = np.roll(photo.blur(np.maximum(body, lead), 5), (10, 7), (0, 1))
    paint = photo.texture((340, 120), random, "#dcc091", 9, 0.015)
    for place, colour in zip(BAND_PLACES, bands(resistance), strict=True):
        flake = 0.14 if colour == "gold" else 0.02
        band = photo.texture((340, 120), random, PAINT[colour], 3, flake)
        paint = photo.blend(paint, band, (9 - np.abs(along - place)).clip(0, 1))
    scene = photo.blend(under, 0.02, 0.6 * shadow)
    scene = photo.blend(scene, _lit(photo.rgb("#c8ccd0"), down / 4.5), lead)
    return photo.blend(scene, _lit(paint, down / radius), body)


def _lit(paint: Pixels, across: Pixels) -> Pixels:
    """A glossy cylinder under a lamp; `across` runs from -1 to 1 over its width."""
    facing = np.sqrt((1 - across**2).clip(0))[..., None]
    glint = np.exp(-(((across + 0.5) / 0.13) ** 2))[..., None]
    return np.asarray(paint * (0.45 + 0.6 * facing) + 0.3 * glint)
