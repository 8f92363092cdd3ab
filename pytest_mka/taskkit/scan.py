"""Put a page through an office scanner: skew, blur, grain and dust, and no text layer."""

import io
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import pymupdf
from PIL import Image, ImageDraw, ImageFilter

from pytest_mka.taskkit.paper import Paper

DPI = 170
PAPER_TINT = (0.975, 0.97, 0.95)


def scan_to_jpeg(page: Paper, random: Random) -> bytes:
    skew = random.choice((-1, 1)) * random.uniform(0.3, 0.8)
    image = page.image(DPI).rotate(skew, Image.Resampling.BICUBIC, fillcolor="#d8d8d8")
    _add_dust(image, random)
    image = _add_grain(image.filter(ImageFilter.GaussianBlur(0.5)), random)
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=60, optimize=True, dpi=(DPI, DPI))
    return jpeg.getvalue()


def scan_to_pdf(pages: Sequence[Paper], random: Random, path: Path) -> None:
    with pymupdf.open() as document:
        for page in pages:
            sheet = document.new_page(width=page.width * 72 / 25.4, height=page.height * 72 / 25.4)
            sheet.insert_image(sheet.rect, stream=scan_to_jpeg(page, random))
        document.save(path, no_new_id=True)


def _add_dust(image: Image.Image, random: Random) -> None:
    # Specks are pale, so that none can pass for a decimal point.
    draw = ImageDraw.Draw(image)
    for _ in range(60):
        centre = (random.uniform(0, image.width), random.uniform(0, image.height))
        draw.circle(centre, random.uniform(0.5, 1.5), fill="#a8a8a8")


def _add_grain(image: Image.Image, random: Random) -> Image.Image:
    noise = np.random.default_rng(random.getrandbits(32))
    grain = noise.normal(0, 3.5, (image.height, image.width, 1))
    lamp = 1 - 0.06 * np.linspace(1, 0, image.width)[None, :, None] ** 6
    pixels = np.asarray(image) * lamp * PAPER_TINT + grain
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
