"""Lead II rhythm strips, mounted on a sheet and photographed. Times are in seconds."""

from collections.abc import Sequence
from random import Random

import numpy as np
from PIL import Image

from pytest_mka.taskkit.paper import Paper
from pytest_mka.taskkit.pen import Pen
from pytest_mka.taskkit.photo import Pixels, on_desk, photograph
from recipes.aneurysm_clinic.case import AF, BLOCK, DATE, SITE, Patient, Strip

LEFT, LEAD_IN, LENGTH, HEIGHT = 8, 20, 250, 35  # On the paper, in millimetres.
TIME = np.arange(0, 10, 0.004)
QRS = ((0, 0.012, 0.04, 0.064, 0.085), (0, -0.08, 1, -0.22, 0))
WIDE_QRS = ((0, 0.05, 0.075, 0.12, 0.16), (0, -0.75, -0.85, -0.5, 0.1))


def mounted(patients: Sequence[Patient], random: Random) -> Image.Image:
    sheet = Paper((291, 162))
    sheet.text((LEFT, 9), f"{SITE}: rhythm strip mount", 11, bold=True)
    sheet.text((283, 9), DATE, 10, align="right")
    for row, patient in enumerate(patients):
        top = 22 + 48 * row
        sheet.text((LEFT, top - 3), "Hospital no.", 9)
        Pen(sheet, random).write((LEFT + 21, top - 2.6), patient.number, 4)
        _print_strip(sheet, top, patient.strip, random)
    return photograph(on_desk(sheet.image(160), random, "#7d8890"), random, tilt=0.008, noise=0.008)


def _print_strip(sheet: Paper, top: float, strip: Strip, random: Random) -> None:
    width = LEAD_IN + LENGTH + 5
    sheet.box((LEFT, top), (width, HEIGHT + 4.5), weight=0, fill="#fff1ee")
    for step, weight, colour in ((1, 0.1, "#f3b9b4"), (5, 0.22, "#e2827c")):
        for x in range(LEFT, LEFT + width + 1, step):
            sheet.line((x, top), (x, top + HEIGHT), weight=weight, colour=colour)
        for y in range(0, HEIGHT + 1, step):
            sheet.line((LEFT, top + y), (LEFT + width, top + y), weight=weight, colour=colour)
    settings = f"II     {strip.speed} mm/s     10 mm/mV     0.5-40 Hz"
    sheet.text((LEFT + 3, top + HEIGHT + 3.4), settings, 8)
    base, rise, fall = top + 20, LEFT + 5, LEFT + 5 + 0.2 * strip.speed
    pulse = ((rise, base), (rise, base - 10), (fall, base - 10), (fall, base))
    sheet.line((LEFT + 2, base), *pulse, (fall + 2, base), weight=0.3)
    along, heights = TIME * strip.speed, base - 10 * _millivolts(strip, random)
    points = [(LEFT + LEAD_IN + x, y) for x, y in zip(along, heights, strict=True) if x <= LENGTH]
    sheet.line(*points, weight=0.3)


def beats(strip: Strip, random: Random) -> list[float]:
    """When each QRS complex begins."""
    if strip.rhythm != AF:
        return [float(at) for at in np.arange(random.uniform(0.4, 0.6), 9.85, 60 / strip.rate)]
    gaps = [0.72 + 0.7 * step / (strip.rate / 6) for step in range(strip.rate // 6 - 1)]
    random.shuffle(gaps)
    return [0.2 + 9.45 * sum(gaps[:count]) / sum(gaps) for count in range(len(gaps) + 1)]


def _millivolts(strip: Strip, random: Random) -> Pixels:
    size, cycle = random.uniform(0.95, 1.3), 60 / strip.rate
    qt = min(0.46, 0.4 * cycle**0.5)
    early = random.randint(4, 8) if strip.ectopic else None
    trace = 0.05 * _wave(0.22, random) + 0.004 * _wave(31, random) + 0.004 * _wave(17, random)
    for index, onset in enumerate(beats(strip, random)):
        if index == early:
            onset -= 0.36 * cycle
            trace += np.interp(TIME - onset, *WIDE_QRS, right=0) + 0.45 * _bump(onset + 0.11, 0.3)
            continue
        trace += size * np.interp(TIME - onset, *QRS) + 0.28 * _bump(onset + qt - 0.19, 0.19)
        if strip.pr:
            trace += 0.17 * _bump(onset - strip.pr / 1000, 0.1) ** 0.6
    if strip.rhythm == BLOCK:
        for at in np.arange(0.1, 10, 60 / random.uniform(78, 84)):
            trace += 0.19 * _bump(float(at), 0.1) ** 0.6
    if strip.rhythm == AF:
        trace += sum(0.016 * _wave(random.uniform(5, 9), random) for _ in range(5))
    return np.asarray(trace)


def _bump(start: float, duration: float) -> Pixels:
    phase = ((TIME - start) / duration).clip(0, 1)
    return np.asarray(np.sin(np.pi * phase) ** 2)


def _wave(hertz: float, random: Random) -> Pixels:
    return np.asarray(np.sin(2 * np.pi * (hertz * TIME + random.random())))
