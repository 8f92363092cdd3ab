"""Continuous-tone pictures: textures, light, a lens, a sensor and JPEG.

Pixels are floats from 0 to 1, in rows and columns, with a third axis for colour. Sizes are
(width, height) and points are (x, y), as in Pillow.
"""

import io
from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

from pytest_mka.taskkit.building import needs_extra
from pytest_mka.taskkit.paper import Point

with needs_extra():
    from scipy.ndimage import gaussian_filter  # type: ignore[import-untyped]

Pixels = NDArray[np.floating]
Size = tuple[int, int]


def to_pixels(image: Image.Image) -> Pixels:
    return np.asarray(image, np.float32) / 255


def to_image(pixels: Pixels) -> Image.Image:
    return Image.fromarray((pixels.clip(0, 1) * 255 + 0.5).astype(np.uint8))


def jpeg(image: Image.Image, quality: int = 72) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality, optimize=True)
    return file.getvalue()


def rgb(colour: str) -> Pixels:
    return np.array(ImageColor.getrgb(colour)[:3], np.float32) / 255


def blur(pixels: Pixels, radius: float | Point) -> Pixels:
    across, down = radius if isinstance(radius, tuple) else (radius, radius)
    return np.asarray(gaussian_filter(pixels, (down, across), axes=(0, 1)))


def grain(size: Size, random: Random) -> Pixels:
    """White noise, with a standard deviation of 1."""
    generator = np.random.default_rng(random.getrandbits(32))
    return generator.standard_normal(size[::-1], np.float32)


def clouds(size: Size, random: Random, scale: float | Point, octaves: int = 3) -> Pixels:
    """Smooth noise, with a standard deviation of 1 and blotches about `scale` pixels across."""
    scales = scale if isinstance(scale, tuple) else (scale, scale)
    total = np.zeros(size[::-1], np.float32)
    for octave in range(octaves):
        across, down = (
            min(side, int(side * 2**octave / blotch) + 2)
            for side, blotch in zip(size, scales, strict=True)
        )
        coarse = Image.fromarray(grain((across, down), random))
        total += 0.6**octave * np.asarray(coarse.resize(size, Image.Resampling.BICUBIC))
    return np.asarray((total - total.mean()) / total.std())


def texture(
    size: Size, random: Random, colour: str, scale: float | Point = 40, contrast: float = 0.08
) -> Pixels:
    """A mottled surface. A long, thin `scale` gives wood, brushed metal or rain streaks."""
    return rgb(colour) * (1 + contrast * clouds(size, random, scale, octaves=4)[..., None])


def mask(size: Size, outline: Sequence[Point], softness: float = 0.8) -> Pixels:
    """1 inside the outline and 0 outside it, with an edge blurred by `softness` pixels."""
    image = Image.new("L", size)
    ImageDraw.Draw(image).polygon(list(outline), fill=255)
    return blur(to_pixels(image), softness)


def blend(under: Pixels, over: Pixels | float, cover: Pixels) -> Pixels:
    """Paint `over`, a picture, a colour or a grey, where the mask `cover` is 1."""
    return under + (over - under) * (cover[..., None] if under.ndim == 3 else cover)


def on_desk(page: Image.Image, random: Random, colour: str = "#8d7355") -> Image.Image:
    """A sheet lying a little askew on a table, with its shadow."""
    border = max(page.size) // 30
    size = (page.width + 2 * border, page.height + 2 * border)
    sheet = Image.new("RGBA", size, "#ffffff00")
    sheet.paste(page, (border, border))
    laid = to_pixels(sheet.rotate(random.uniform(-1.2, 1.2), Image.Resampling.BICUBIC))
    shadow = np.roll(blur(laid[..., 3], 4), (5, 3), (0, 1))
    desk = texture(size, random, colour, (400, 14)) * (1 - 0.5 * shadow[..., None])
    return to_image(blend(desk, laid[..., :3] * rgb("#f4f1ea"), laid[..., 3]))


def photograph(
    scene: Image.Image,
    random: Random,
    *,
    tilt: float = 0.015,
    shade: float = 0.2,
    softness: float = 0.6,
    noise: float = 0.012,
) -> Image.Image:
    """The scene as a hand-held camera records it.

    `tilt` is the most that a corner moves, as a share of the side. `shade` is the light that the
    darkest corner loses.
    """
    pixels = blur(to_pixels(_tilted(scene, random, tilt)), softness)
    light = 1 - shade * _falloff(scene.size, random)
    speckle = noise * grain(scene.size, random)
    if pixels.ndim == 3:
        light, speckle = light[..., None], speckle[..., None]
    return to_image(pixels * light + speckle)


def _tilted(scene: Image.Image, random: Random, tilt: float) -> Image.Image:
    if not tilt:
        return scene
    # Corners move inwards only, so that the frame stays full.
    corners = [
        abs(corner - random.uniform(0, tilt)) * side
        for point in ((0, 0), (0, 1), (1, 1), (1, 0))
        for corner, side in zip(point, scene.size, strict=True)
    ]
    return scene.transform(scene.size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC)


def _falloff(size: Size, random: Random) -> Pixels:
    across, down = (
        np.linspace(-1, 1, side, dtype=np.float32) - random.uniform(-0.5, 0.5) for side in size
    )
    distance = across[None, :] ** 2 + down[:, None] ** 2
    return np.asarray(distance / distance.max())
