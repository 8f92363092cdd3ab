"""The inspector's photographs."""

import math
from itertools import pairwise, product
from random import Random

import numpy as np
from PIL import Image

from pytest_mka.taskkit import photo
from pytest_mka.taskkit.paper import Point, arc
from recipes.permit_enforcement.camera import SIZE, Shot, Spot
from recipes.permit_enforcement.case import GULLIES, Case

RUBBLE = ("#a39c90", "#8d877d", "#b8b2a6", "#9a6650", "#7a756d", "#857560")
SCRAP = ("#b99b6b", "#d9d6cf", "#2d2f33", "#8a6b45", "#9aa1a6", "#a8875a", "#5c7f9c")
DRUM_PAINTS = ("#2f568f", "#2f568f", "#963a2e", "#3d6b4c", "#b59433")
SKIP_PAINTS = {
    "yellow": "#d6b92c",
    "blue": "#2f5fa3",
    "red": "#ab2f2b",
    "green": "#3b7d48",
    "orange": "#dd7425",
}


def take(case: Case, random: Random) -> dict[str, Image.Image]:
    shots = {
        "stockpile": _stockpile(random, case.height),
        "drums": _drum_store(random, case),
        "skips": _skips(random, case),
        **{gully: _spill(random, gully == case.oiled_gully) for gully in GULLIES},
    }
    pictures = {subject: shot.develop(case.inspected) for subject, shot in shots.items()}
    return pictures | {"old stockpile": _stockpile(random, case.old_height).develop(case.old_visit)}


def _wall(shot: Shot, y: float, courses: int) -> None:
    for course in range(courses):
        for index in sorted(range(-7, 7), key=abs, reverse=True):
            colour = shot.random.choice(("#aaa69c", "#a09d95", "#b1ada2"))
            shot.block(
                (1.6 * index + 0.8 * (course % 2), y, 0.7 * course), (1.57, 0.7, 0.68), colour
            )


def _stockpile(random: Random, height: float) -> Shot:
    shot, (x, y), radius = Shot(random, 1.65, 0), (random.uniform(-1.5, -1), 12.5), 4.6
    for _ in range(2200):
        along = random.uniform(-17, 17)
        crown = (
            3.7 + 0.7 * math.sin(0.8 * along + x * 9) + 0.4 * math.sin(2.1 * along)
        ) * random.random() ** 0.4
        shot.lump(
            (along, 29, crown), 0.4, random.choice(("#4c6339", "#5f7542")), random.uniform(0.6, 1.1)
        )
    _wall(shot, 19, 3)
    shot.shadow(arc((x, y), radius), 0.4)
    shot.face(
        [
            (x - radius, y, 0),
            (x, y, height - 0.1),
            (x + radius, y, 0),
            *((u, v, 0) for u, v in arc((x, y), radius, 360, 180)),
        ],
        "#4f4a43",
    )
    stones = []
    for _ in range(4400):
        share, angle = random.random() ** 0.6, random.uniform(math.pi - 0.1, 2 * math.pi + 0.1)
        reach = radius * (0.07 + 0.95 * share) * (1 + 0.06 * math.sin(5 * angle + x * 7))
        stones.append(
            (
                x + reach * math.cos(angle),
                y + reach * math.sin(angle),
                (height - 0.05) * (1 - share),
                angle,
            )
        )
    for u, v, z, angle in sorted(stones, key=lambda stone: -stone[1]):
        shot.lump(
            (u, v, z),
            random.uniform(0.05, 0.19),
            random.choice(RUBBLE),
            random.uniform(0.85, 1.1) - 0.18 * math.cos(angle),
        )
    staff = x + radius + 0.55
    shot.block((staff - 0.2, y - 0.2, 0), (0.5, 0.5, 0.05), "#333333")
    shot.block((staff - 0.02, y + 0.04, 0), (0.14, 0.01, 5.02), "#222222")
    for band in range(10):
        shot.block((staff, y, band / 2), (0.1, 0.04, 0.5), "#ffffff" if band % 2 else "#f0281e")
    return shot


def _drum(shot: Shot, x: float, y: float) -> None:
    paint = shot.random.choice(DRUM_PAINTS)
    shot.shadow(arc((x, y), 0.3), 0.88)
    for bottom, top, radius in (
        (0, 0.28, 0.285),
        (0.28, 0.3, 0.3),
        (0.3, 0.57, 0.285),
        (0.57, 0.59, 0.3),
        (0.59, 0.88, 0.288),
    ):
        shot.prism(arc((x, y), radius), bottom, top, paint)
    shot.disc((x, y, 0.88), 0.295, paint, 1.4)
    shot.disc((x, y, 0.88), 0.268, paint, shot.random.uniform(0.85, 1.05))
    turn = shot.random.uniform(0, 6)
    shot.disc((x + 0.18 * math.cos(turn), y + 0.18 * math.sin(turn), 0.885), 0.035, "#c9c9c4")


def _drum_store(random: Random, case: Case) -> Shot:
    shot, kerb = Shot(random, 3.6, 27), "#c9b558"
    _wall(shot, 8.9, 5)
    shot.face([(-2.9, 5, 0), (1.3, 5, 0), (1.3, 8.3, 0), (-2.9, 8.3, 0)], "#55524c")
    shot.block((-2.9, 8.2, 0), (4.35, 0.15, 0.3), kerb)
    for x in (-2.9, 1.3):
        shot.block((x, 5, 0), (0.15, 3.2, 0.3), kerb)
    inside = random.sample(
        list(product((-2.3, -1.52, -0.74, 0.04, 0.82), (5.7, 6.7, 7.7))),
        case.drums - case.drums_outside,
    )
    outside = [(2.2, 5.5), (2.95, 6.3), (2.3, 7.2)][: case.drums_outside]
    for x, y in sorted(inside + outside, key=lambda spot: (-spot[1], -abs(spot[0]))):
        _drum(shot, x + random.uniform(-0.06, 0.06), y + random.uniform(-0.08, 0.08))
    shot.block((-2.9, 4.85, 0), (4.35, 0.15, 0.3), kerb)
    return shot


def _spill(random: Random, reaches: bool) -> Shot:
    shot, side = Shot(random, 1.7, 30), random.choice((-1, 1))
    source, grate = (side * random.uniform(0.6, 1.1), 4.3), (-side * random.uniform(0.2, 0.5), 1.95)
    _wall(shot, 5.5, 3)
    _oil(shot, source, grate, 1 if reaches else 0.52)
    _drum(shot, *source)
    x, y = grate
    shot.block((x - 0.24, y - 0.24, 0), (0.48, 0.48, 0.004), "#2f2a24" if reaches else "#6b5a4c")
    for slot in range(7):
        shot.block((x - 0.2 + 0.06 * slot, y - 0.19, 0), (0.036, 0.38, 0.005), "#050505")
    return shot


def _oil(shot: Shot, source: Point, grate: Point, share: float) -> None:
    """A wet trail over `share` of the way to the grate, with a rainbow sheen."""
    phase, edges = shot.random.uniform(0, 6), []
    for step in range(41):
        along = share * step / 40
        x, y = (a + (b - a) * along for a, b in zip(source, grate, strict=True))
        x += 0.16 * math.sin(9 * along + phase) * (1 - along)
        width = (0.15 + 0.42 * math.exp(-7 * along) + 0.035 * math.sin(23 * along + phase)) * min(
            1, (40 - step) / 4
        ) ** 0.5
        edges.append(((x - width, y, 0.0), (x + width, y, 0.0)))
    outline = shot.project([left for left, _ in edges] + [right for _, right in reversed(edges)])
    ragged = photo.mask(SIZE, outline, 7) + 0.09 * photo.clouds(SIZE, shot.random, (26, 14))
    film = photo.clouds(SIZE, shot.random, (80, 34), 2)[..., None]
    sheen = (
        0.035
        * (1 + np.sin(4 * film + np.array((0, 2.1, 4.2), np.float32)))
        * (film > -0.3)
        * (film + 0.3).clip(0, 1.4)
    )
    oil = shot.ground * photo.rgb("#3a3229") + sheen
    shot.ground = photo.blend(shot.ground, oil, ((ragged - 0.42) * 7).clip(0, 1))


def _skips(random: Random, case: Case) -> Shot:
    shot = Shot(random, 7.5, 35)
    _wall(shot, 14, 7)
    places = zip((-4.4, -2.2, 0, 2.2, 4.4), case.skips.items(), strict=True)
    for x, (colour, state) in sorted(places, key=lambda place: -abs(place[0])):
        _skip(shot, x, 9.9 + random.uniform(-0.3, 0.3), SKIP_PAINTS[colour], state)
    return shot


def _skip(shot: Shot, x: float, y: float, paint: str, state: str) -> None:
    def level(length: float, z: float, width: float = 0.8) -> list[Spot]:
        return [(x + u * width, y + v * length, z) for u, v in ((-1, -1), (1, -1), (1, 1), (-1, 1))]

    floor, rim = level(1.05, 0.05), level(1.65, 1.1)
    front, right, back, left = (
        [floor[a], floor[b], rim[b], rim[a]] for a, b in pairwise((0, 1, 2, 3, 0))
    )
    shot.shadow([spot[:2] for spot in level(1.4, 0)], 1.1)
    shot.face(floor, "#6a4c38")
    for side, light in ((back, 0.8), (left, 0.5), (right, 0.66)):
        shot.face(side, paint, light)
    if state == "loaded":
        shot.face(level(1.55, 0.95, 0.78), "#2b2723")
        heap = [
            (shot.random.uniform(-0.62, 0.62), shot.random.uniform(-1.4, 1.4)) for _ in range(420)
        ]
        for u, v in sorted(heap, key=lambda spot: -spot[1]):
            shot.lump(
                (x + u, y + v, 1.3 - 0.3 * u * u - 0.1 * v * v),
                shot.random.uniform(0.07, 0.24),
                shot.random.choice(SCRAP),
                1,
            )
    shot.face(front, paint, 0.72)
    if abs(x) > 1:
        shot.face(left if x > 0 else right, paint, 0.9 if x > 0 else 0.55)
    lip = level(1.72, 1.1, 0.87)
    for a, b in pairwise((0, 1, 2, 3, 0)):
        shot.face([rim[a], rim[b], lip[b], lip[a]], paint, 1.1)
    if state == "sheeted":
        _tarpaulin(shot, x, y)


def _tarpaulin(shot: Shot, x: float, y: float) -> None:
    phase = shot.random.uniform(0, 6)

    def cloth(across: int, along: int) -> Spot:
        u, v = across / 10, along / 20
        folds = 0.3 + 0.05 * math.sin(11 * v + 4 * u + phase) + 0.03 * math.sin(23 * v - 5 * u)
        return x + 0.83 * u, y + 1.68 * v, 1.12 + folds * (1 - u**2) * (1 - v**4)

    for along, across in product(range(19, -21, -1), range(-10, 10)):
        patch = [cloth(across + u, along + v) for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))]
        shot.face(patch, "#4d5c58", 1 + 5 * (patch[1][2] + patch[3][2] - 2 * patch[0][2]))
    for along in (-12, 0, 12):
        rope = [cloth(across, along) for across in range(-10, 11)]
        shot.face(rope + [(u, v + 0.035, z) for u, v, z in reversed(rope)], "#d3c9a8")
