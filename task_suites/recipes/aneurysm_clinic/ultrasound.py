"""Transverse B-mode stills of the aorta, formed beam by beam as a curved probe forms them."""

from dataclasses import dataclass
from random import Random

import numpy as np
from PIL import Image
from scipy.ndimage import map_coordinates  # type: ignore[import-untyped]

from pytest_mka.taskkit.paper import Paper, Point
from pytest_mka.taskkit.photo import Pixels, blend, blur, clouds, grain, to_image, to_pixels
from recipes.aneurysm_clinic.case import DATE, SITE, Aorta, Patient

SCREEN = (1000, 780)
TOP, HEIGHT = 80, 670  # Of the depth range, in pixels.
BEAMS = (380, 620)  # Across the fan, and samples along each.
PROBE_RADIUS, HALF_ANGLE = 45, 0.52
WALL = 1.7


@dataclass(frozen=True)
class Fan:
    """Where each sample lies, in millimetres from the middle of the probe's face."""

    x: Pixels
    y: Pixels
    reach: Pixels

    def outside(self, centre: Point, size: Point) -> Pixels:
        """Roughly the distance to an ellipse's edge, negative within it."""
        across, down = self.x - centre[0], self.y - centre[1]
        scaled = np.hypot(2 * across / size[0], 2 * down / size[1]) + 1e-6
        return np.asarray(np.hypot(across, down) * (1 - 1 / scaled))


def depth_and_centre(aorta: Aorta, random: Random) -> tuple[int, Point]:
    front = random.uniform(36, 46)
    depth = 10 * round((front + aorta.diameter + random.uniform(32, 62)) / 10)
    return depth, (random.uniform(3, 11), front + aorta.diameter / 2)


def still(patient: Patient, depth: int, centre: Point, random: Random) -> Image.Image:
    angle, reach = np.meshgrid(
        np.linspace(-HALF_ANGLE, HALF_ANGLE, BEAMS[0]), np.linspace(0, depth, BEAMS[1])
    )
    radius = reach + PROBE_RADIUS
    fan = Fan(radius * np.sin(angle), radius * np.cos(angle) - PROBE_RADIUS, reach)
    echoes = _abdomen(fan, random)
    echoes = _neighbours(echoes, fan, patient.aorta, centre, random)
    echoes = _aorta(echoes, fan, patient.aorta, centre, random)
    echoes = blur(echoes, (1.3, 0.8)) * _speckle(random) + 0.03 * np.abs(grain(BEAMS, random))
    picture = _scan_convert(echoes * (1 - 0.25 * reach / depth), depth)
    return to_image(np.maximum(picture, _legend(patient, depth, random)))


def _within(distance: Pixels, softness: float = 0.25) -> Pixels:
    return np.asarray(0.5 - 0.5 * np.tanh(distance / softness))


def _abdomen(fan: Fan, random: Random) -> Pixels:
    streaks = clouds(BEAMS, random, (34, 13))
    echoes = 0.36 + 0.07 * clouds(BEAMS, random, 70) + 0.05 * streaks
    level = fan.reach + 1.1 * clouds(BEAMS, random, (120, 300), octaves=2)
    fat = random.uniform(9, 13)
    echoes = blend(echoes, 0.23 + 0.07 * streaks, _within(level - fat - 10, 1))
    for plane, strength in ((1, 0.5), (fat, 0.35), (fat + 10, 0.45)):
        echoes = echoes + strength * np.exp(-((level - plane) ** 2)) * (1 + 0.3 * streaks)
    return np.asarray(echoes)


def _neighbours(echoes: Pixels, fan: Fan, aorta: Aorta, centre: Point, random: Random) -> Pixels:
    """The vena cava, a loop of gassy bowel, and the spine with its shadow."""
    x, y = centre
    back = y + aorta.diameter / 2
    cava = fan.outside((x - aorta.width / 2 - 16, back - 8), (23, random.uniform(10, 14)))
    cava = cava + 0.7 * clouds(BEAMS, random, 50, octaves=2)
    echoes = blend(echoes + 0.15 * _within(np.abs(cava) - 1, 0.6), 0.07, _within(cava, 1))
    bowel = fan.outside((random.uniform(40, 44), 28), (17, 9))
    spine = fan.outside((x - 6, back + 22), (42, 34))
    for body, shade, glare in ((bowel, 0.4, 0.3), (spine, 0.85, 0.55)):
        crossed = np.cumsum(_within(body, 1), axis=0)
        echoes = echoes + glare * _within(np.abs(body) - 1.2, 0.8) * np.exp(-crossed / 25)
        echoes = echoes * (1 - shade * blur(1 - np.exp(-((crossed / 26) ** 2)), (5.0, 1.0)))
    return echoes


def _aorta(echoes: Pixels, fan: Fan, aorta: Aorta, centre: Point, random: Random) -> Pixels:
    x, y = centre
    sac = fan.outside(centre, (aorta.width, aorta.diameter))
    # A wall that faces the probe echoes more than one that the beam grazes.
    facing = ((fan.y - y) / (np.hypot(fan.x - x, fan.y - y) + 1e-6)) ** 2
    # Only the sides are uneven, so that the front-to-back diameter stays exact.
    sac = sac + 0.7 * (1 - facing) * clouds(BEAMS, random, 90, octaves=2)
    reverberation = np.exp(-np.abs(fan.y - y + aorta.diameter / 2) / 9)
    blood = 0.04 + reverberation * (0.09 + 0.04 * clouds(BEAMS, random, (60, 9)))
    wall = (0.47 + 0.42 * facing) * (1 + 0.08 * clouds(BEAMS, random, 20))
    echoes = blend(echoes, wall, _within(sac - WALL, 0.45))
    if not aorta.thrombus:
        return blend(echoes, blood, _within(sac))
    echoes = blend(echoes, 0.24 + 0.03 * clouds(BEAMS, random, 24), _within(sac))
    lumen = aorta.diameter - aorta.thrombus
    shifted = (x + random.uniform(-2, 2), y + random.choice((-0.3, 0.3)) * aorta.thrombus)
    channel = fan.outside(shifted, (lumen * 1.12, lumen)) + 0.4 * clouds(BEAMS, random, 50)
    return blend(echoes, blood, _within(channel, 0.6))


def _speckle(random: Random) -> Pixels:
    envelope = np.hypot(*(blur(grain(BEAMS, random), (1.7, 1.0)) for _ in range(2)))
    return np.asarray((envelope / envelope.mean()) ** 0.5)


def _scan_convert(echoes: Pixels, depth: int) -> Pixels:
    columns, rows = np.meshgrid(np.arange(SCREEN[0]), np.arange(SCREEN[1]))
    x = (columns - SCREEN[0] / 2) * depth / HEIGHT
    y = (rows - TOP) * depth / HEIGHT + PROBE_RADIUS
    beam = (np.arctan2(x, y) / HALF_ANGLE + 1) / 2 * (BEAMS[0] - 1)
    sample = (np.hypot(x, y) - PROBE_RADIUS) / depth * (BEAMS[1] - 1)
    picture = map_coordinates(echoes, (sample, beam), order=1)
    return np.asarray(picture * (np.abs(columns - SCREEN[0] / 2) < 435))


def _legend(patient: Patient, depth: int, random: Random) -> Pixels:
    screen = Paper((SCREEN[0] / 5, SCREEN[1] / 5))
    screen.text((3, 6), f"ID {patient.number}", 12, bold=True)
    screen.text((100, 6), SITE, 10, align="centre")
    screen.text((197, 6), DATE, 10, align="right")
    screen.line((0, 8.5), (200, 8.5))
    gain = f"Gain {random.randint(72, 86)}"
    screen.lines((3, 16), ("C5-2  Abdomen", "3.5 MHz", gain, "MI 0.9  TIS 0.3"))
    screen.text((150, 16), "AORTA TRANS MAX", 9)
    screen.text((197, 154.5), "cm", 9, align="right")
    for centimetre in range(depth // 10 + 1):
        y = (TOP + HEIGHT * 10 * centimetre / depth) / 5
        screen.line((189, y), (191.5, y), weight=0.35)
        if centimetre % 2 == 0:
            screen.text((192.7, y + 1.1), str(centimetre), 9)
    return 1 - to_pixels(screen.image(127).convert("L").crop((0, 0, *SCREEN)))
