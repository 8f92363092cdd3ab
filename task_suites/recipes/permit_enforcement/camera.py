"""A pinhole camera over a concrete yard. x runs right, y away and z up, in metres."""

import math
from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from random import Random

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from pytest_mka.taskkit import photo
from pytest_mka.taskkit.paper import Point, arc

Spot = tuple[float, float, float]

SIZE = (960, 720)
FOCAL = 900
SLAB, SLAB_PIXELS = 4, 512
SUN = (-0.55, -0.45, 0.7)


class Shot:
    """Paint the ground first, and then solids from the farthest to the nearest."""

    def __init__(self, random: Random, height: float, pitch: float) -> None:
        self.random, self._height = random, height
        self._cos, self._sin = math.cos(math.radians(pitch)), math.sin(math.radians(pitch))
        self.ground = self._concrete_and_sky()
        # Solids are drawn at twice the size, for smooth edges.
        self._solids = Image.new("RGBA", (2 * SIZE[0], 2 * SIZE[1]))
        self._shadows = Image.new("L", SIZE)

    def project(self, spots: Sequence[Spot], zoom: int = 1) -> list[Point]:
        points = []
        for x, y, z in spots:
            depth = y * self._cos - (z - self._height) * self._sin
            up = y * self._sin + (z - self._height) * self._cos
            points.append(
                (
                    zoom * (SIZE[0] / 2 + FOCAL * x / depth),
                    zoom * (SIZE[1] / 2 - FOCAL * up / depth),
                )
            )
        return points

    def face(self, spots: Sequence[Spot], colour: str, light: float = 1) -> None:
        red, green, blue = (min(255, int(light * value)) for value in ImageColor.getrgb(colour))
        ImageDraw.Draw(self._solids).polygon(self.project(spots, 2), (red, green, blue))

    def shadow(self, footprint: Sequence[Point], height: float) -> None:
        for share in range(7):
            dx, dy = (-axis / SUN[2] * height * share / 6 for axis in SUN[:2])
            ImageDraw.Draw(self._shadows).polygon(
                self.project([(x + dx, y + dy, 0) for x, y in footprint]), 255
            )

    def prism(self, footprint: Sequence[Point], bottom: float, top: float, colour: str) -> None:
        """`footprint` runs anticlockwise."""
        for (x, y), (u, v) in pairwise([*footprint, footprint[0]]):
            length = math.hypot(u - x, v - y)
            if length and (v - y) * x - (u - x) * y < 0:
                facing = ((v - y) * SUN[0] - (u - x) * SUN[1]) / length
                self.face(
                    [(x, y, bottom), (u, v, bottom), (u, v, top), (x, y, top)],
                    colour,
                    0.68 + 0.42 * facing,
                )
        if top < self._height:
            self.face([(x, y, top) for x, y in footprint], colour, 1.08)

    def block(self, corner: Spot, size: Spot, colour: str) -> None:
        (x, y, z), (width, depth, height) = corner, size
        footprint = [(x, y), (x + width, y), (x + width, y + depth), (x, y + depth)]
        self.shadow(footprint, z + height)
        self.prism(footprint, z, z + height, colour)

    def disc(self, centre: Spot, radius: float, colour: str, light: float = 1) -> None:
        self.face([(x, y, centre[2]) for x, y in arc(centre[:2], radius)], colour, light)

    def lump(self, centre: Spot, size: float, colour: str, light: float) -> None:
        """A stone or a scrap: a few facets around a point."""
        (x, y, z), turn = centre, self.random.uniform(0, 6)
        reach = [
            (turn + 1.26 * corner, size * self.random.uniform(0.5, 1.2)) for corner in range(5)
        ]
        rim = [
            (x + r * math.cos(a), y + 0.6 * r * math.sin(a), z + 0.7 * r * math.sin(a))
            for a, r in reach
        ]
        self.face(rim, colour, 0.62 * light)
        self.face(sorted(rim, key=lambda spot: spot[0] - 2 * spot[2])[:3], colour, 1.1 * light)

    def develop(self, day: date) -> Image.Image:
        shadows = photo.blur(photo.to_pixels(self._shadows), 4)
        solids = photo.to_pixels(self._solids.reduce(2))
        grime = 1 + 0.055 * photo.clouds(SIZE, self.random, (22, 60), 5)[..., None]
        scene = photo.blend(
            self.ground * (1 - 0.42 * shadows[..., None]), solids[..., :3] * grime, solids[..., 3]
        )
        picture = photo.photograph(
            photo.to_image(0.03 + scene), self.random, tilt=0.004, shade=0.25
        )
        stamp = ImageDraw.Draw(picture)
        stamp.rectangle((738, 668, 948, 708), "#1b1b1b")
        stamp.text(
            (843, 688), f"{day:%d %b %Y}".upper(), "#ffe9b8", ImageFont.load_default(31), "mm"
        )
        return picture

    def _concrete_and_sky(self) -> photo.Pixels:
        across = (np.arange(SIZE[0], dtype=np.float32)[None] - SIZE[0] / 2) / FOCAL
        up = (SIZE[1] / 2 - np.arange(SIZE[1], dtype=np.float32)[:, None]) / FOCAL
        fall = self._sin - up * self._cos
        reach = self._height / np.maximum(fall, 0.01)
        x, y = reach * across, reach * (self._cos + up * self._sin)
        tile = (SLAB_PIXELS, SLAB_PIXELS)
        slab = photo.texture(tile, self.random, "#959087", 110, 0.07)
        slab *= 1 + 0.035 * photo.clouds(tile, self.random, 3, 1)[..., None]
        slab[:3] = slab[:, :3] = photo.rgb("#5f5b54")
        rows, columns = (
            (axis * SLAB_PIXELS / SLAB).astype(int) % SLAB_PIXELS
            for axis in (y + 0.2 * x + 1, x - 0.2 * y + 42)
        )
        ground = slab[rows, columns] * (
            1 + 0.04 * photo.clouds(SIZE, self.random, (260, 70))[..., None]
        )
        if fall.min() > 0:
            return np.asarray(ground)
        cloud = (0.55 + 0.3 * photo.clouds(SIZE, self.random, (420, 120), 4)).clip(0, 1)
        sky = photo.blend(np.broadcast_to(photo.rgb("#9fb7d2"), ground.shape), 0.9, cloud)
        return np.where(fall[..., None] > 0, ground, sky)
