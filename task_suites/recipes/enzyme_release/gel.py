"""A Coomassie-stained gel, photographed on a light box. Lengths are in pixels."""

import math
from random import Random

import numpy as np
from PIL import Image

from pytest_mka.taskkit.paper import Paper, Point
from pytest_mka.taskkit.pen import Pen
from pytest_mka.taskkit.photo import (
    Pixels,
    blend,
    blur,
    clouds,
    mask,
    photograph,
    rgb,
    to_image,
    to_pixels,
)
from recipes.enzyme_release.case import LIMIT_STANDARD_KDA, Case

SIZE = (1500, 1200)
LEFT, RIGHT, WELLS, TOP, FRONT, BOTTOM = 130, 1370, 150, 270, 1040, 1090
PITCH, BAND_WIDTH = 114, 84
SMILE = 0.02
STAIN = "#3346b8"
LIMIT_DENSITY = 0.33
X = np.arange(SIZE[0], dtype=np.float32)[None, :]
Y = np.arange(SIZE[1], dtype=np.float32)[:, None]


def mobility(mass: float) -> float:
    """Rf: nearly a straight line in the logarithm of the mass."""
    offset = math.log10(mass / 43)
    return 0.49 - 0.66 * offset + 0.025 * offset**2


def place(lane: int, rf: float) -> Point:
    """Where a band lies when lane 1 is on the left."""
    x = SIZE[0] / 2 + (lane - 5.5) * PITCH
    return x, TOP + rf * float(_run_length(np.array(x)))


def photographed(case: Case, random: Random, *, void: bool = False) -> Image.Image:
    scene = _slab(random) * _transmitted(STAIN, _stain(case, random, void))
    for mass in case.ladder.bands:
        rf = mobility(mass)
        band = _band(1, rf, random.uniform(0.8, 1.15), 3.5 + 4 * rf, random)
        scene[_near(1)] *= _transmitted(case.ladder.colour(mass), band)
    picture = to_image(scene[:, ::-1] if case.face_down and not void else scene)
    picture.paste(_tape(f"RUN {case.run - void}", random), (random.randint(150, 900), 28))
    return photograph(picture, random, tilt=0, shade=0.24, softness=0.9)


def _transmitted(dye: str, density: Pixels) -> Pixels:
    return np.asarray(np.exp(np.log(rgb(dye)) * density.astype(np.float32)[..., None]))


def _near(lane: int) -> tuple[slice, slice]:
    x = int(place(lane, 0)[0])
    return slice(None), slice(x - PITCH, x + PITCH)


def _run_length(x: Pixels) -> Pixels:
    return np.asarray((FRONT - TOP) * (1 - SMILE * ((x - SIZE[0] / 2) / (4.5 * PITCH)) ** 2))


def _across(lane: int) -> Pixels:
    return np.asarray(0.5 - 0.5 * np.tanh((np.abs(X - place(lane, 0)[0]) - BAND_WIDTH / 2) / 4))


def _band(lane: int, rf: float, density: float, spread: float, random: Random) -> Pixels:
    """The density of one band, over the columns near its lane."""
    near = _near(lane)
    edge = (X[near] - place(lane, rf)[0]) / (BAND_WIDTH / 2)
    middle = TOP + rf * _run_length(X[near]) + 1 - 3 * edge**4 + random.uniform(-1.2, 1.2) * edge
    profile = np.exp(-0.5 * ((Y - middle) / spread) ** 2) * (1 + 0.12 * edge**2)
    return np.asarray(density * profile * _across(lane)[near])


def _stain(case: Case, random: Random, void: bool) -> Pixels:
    rf = (Y - TOP) / _run_length(X)
    stain = 0.3 * np.exp(-(((rf - 1) / 0.005) ** 2)) * (np.abs(X - SIZE[0] / 2) < 5.1 * PITCH)
    for lane in (2, 9):
        stain[_near(lane)] += _band(lane, mobility(LIMIT_STANDARD_KDA), LIMIT_DENSITY, 4.5, random)
    for lot in case.lots:
        bands = [(lot.mass, random.uniform(1.9, 2.3), 8.0)]
        bands += [(lot.extra_mass, LIMIT_DENSITY * lot.extra_strength, 4.5)]
        bands += [(random.uniform(12, 17), 0.05, 7), (random.uniform(105, 140), 0.04, 3.5)]
        # Without a reducing agent, much of the enzyme runs as a dimer.
        bands += [(2 * lot.mass, random.uniform(0.7, 1.3), 7)] * void
        for mass, density, spread in bands:
            stain[_near(lot.lane)] += _band(lot.lane, mobility(mass), density, spread, random)
        stain += 0.03 * _across(lot.lane) * ((rf > 0) & (rf < 1))
    stain *= 1 + 0.035 * clouds(SIZE, random, 22, octaves=2)
    return np.asarray(stain + _specks(random), np.float32)


def _specks(random: Random) -> Pixels:
    specks = np.zeros(SIZE[::-1], np.float32)
    for _ in range(26):
        x, y = random.randint(LEFT + 20, RIGHT - 20), random.randint(TOP, BOTTOM - 20)
        specks[y : y + random.randint(2, 6), x : x + random.randint(2, 6)] = random.uniform(0.3, 2)
    return blur(specks, 1.4)


def _slab(random: Random) -> Pixels:
    """The light box, with the gel's wet edge, its wells and its background stain."""
    outline = [(float(LEFT), float(WELLS))]
    for lane in range(1, 11):
        left, right = (place(lane, 0)[0] + side * BAND_WIDTH / 2 for side in (-1, 1))
        outline += [(left + random.gauss(0, 3), WELLS + random.gauss(0, 2)), (left, WELLS + 68)]
        outline += [(right, WELLS + 68), (right + random.gauss(0, 3), WELLS + random.gauss(0, 2))]
    corners = ((RIGHT, WELLS), (RIGHT + 6, BOTTOM), (750, BOTTOM + 7), (LEFT + 45, BOTTOM))
    outline += [*corners, (LEFT - 5, BOTTOM - 50)]
    gel = mask(SIZE, outline, 1.6)
    tint = 0.05 + 0.07 * (Y > TOP) + 0.1 * np.exp(-(((Y - TOP) / 2.5) ** 2))
    tint = tint + 0.012 * clouds(SIZE, random, 260)
    box = np.broadcast_to(rgb("#f7f7f1"), (*SIZE[::-1], 3))
    rim = gel * (1 - gel) * (1 + 0.4 * clouds(SIZE, random, 60, octaves=1))
    return blend(box * _transmitted(STAIN, gel * tint), rgb("#5d6486"), 1.3 * rim)


def _tape(words: str, random: Random) -> Image.Image:
    tape = Paper((44, 12))
    Pen(tape, random).write((6, 8.6), words, 5.5)
    image = tape.image(170)
    fibres = 1 + 0.02 * clouds(image.size, random, (3, 30))[..., None]
    return to_image(to_pixels(image) * rgb("#e6d9a4") * fibres)
