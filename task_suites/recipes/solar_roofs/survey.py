"""What the aerial survey delivered: an orthophoto, two rasters and building footprints."""

import json
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import rasterio
from PIL import Image, ImageDraw
from rasterio.transform import Affine

from pytest_mka.taskkit import photo
from pytest_mka.taskkit.paper import Point
from recipes.solar_roofs import rasters
from recipes.solar_roofs.case import Case
from recipes.solar_roofs.town import TILE, Town

PIXEL = 0.2
SIZE = (round(TILE[0] / PIXEL), round(TILE[1] / PIXEL))
# In the open sea, so that the invented town lies on no real one.
EPSG, CENTRE = 32631, (452150, 6021110)
ROUGHNESS = {
    "grass": 0.075,
    "tree": 0.2,
    "soil": 0.08,
    "water": 0.025,
    "roof": 0.02,
    "rooflight": 0,
}


def orthophoto(town: Town, random: Random) -> Image.Image:
    colour, height, roughness = _paint(town)
    fine, broad = photo.clouds(SIZE, random, 6, 2), photo.clouds(SIZE, random, 90)
    shade = rasters.shadow(height[::2, ::2], 160, 57, 2 * PIXEL).repeat(2, 0).repeat(2, 1)
    relief = np.gradient(photo.blur(np.minimum(height, 5), 4), axis=0) * (roughness > 0.15)
    light = 1 + roughness * (fine + broad) + 0.03 * broad - 1.1 * relief
    shadows = 1 - photo.blur(shade.astype(np.float32), 1.2)[..., None] * photo.rgb("#807a66")
    scene = photo.to_image(0.04 + colour * light[..., None] * shadows)
    return photo.photograph(scene, random, tilt=0, shade=0.06, softness=0.55, noise=0.008)


def _paint(town: Town) -> tuple[photo.Pixels, photo.Pixels, photo.Pixels]:
    """Colour, height and roughness. Colour is drawn at twice the size, for smooth edges."""
    colour = Image.new("RGB", (2 * SIZE[0], 2 * SIZE[1]), "#5b5c5f")
    height, roughness = Image.new("F", SIZE), Image.new("F", SIZE, 0.025)
    for shape in town.shapes:
        points = [((x + TILE[0] / 2) / PIXEL, (TILE[1] / 2 - y) / PIXEL) for x, y in shape.outline]
        doubled = [(2 * x, 2 * y) for x, y in points]
        ImageDraw.Draw(colour).polygon(doubled, shape.colour)
        if edge := {
            "roof": ("#c4c2ba", 4),
            "rooflight": ("#4c5257", 2),
            "rail": (shape.colour, 2),
            "paint": (shape.colour, 2),
        }.get(shape.kind):
            ImageDraw.Draw(colour).line([*doubled, doubled[0]], *edge)
        ImageDraw.Draw(roughness).polygon(points, ROUGHNESS.get(shape.kind, 0.035))
        if shape.height:
            ImageDraw.Draw(height).polygon(points, shape.height)
    return photo.to_pixels(colour.reduce(2)), np.asarray(height), np.asarray(roughness)


def write_orthophoto(image: Image.Image, path: Path) -> None:
    bands = np.moveaxis(np.asarray(image), 2, 0)
    _write_geotiff(
        path, bands, PIXEL, compress="jpeg", photometric="ycbcr", jpeg_quality=68, tiled=True
    )


def write_height(case: Case, random: Random, path: Path) -> None:
    noise = 0.04 * photo.grain(TILE, random) * (case.height > 0)
    metres = np.round(case.height + noise, 1).astype(np.float32)
    _write_geotiff(path, metres[None], 1, "m above ground", compress="deflate")


def write_irradiation(case: Case, path: Path) -> None:
    cells = case.irradiation.astype(np.int16)
    _write_geotiff(path, cells[None], 1, "kWh/m2/year", compress="deflate")


def _write_geotiff(
    path: Path, bands: photo.Pixels | np.ndarray, cell: float, unit: str = "", **options: object
) -> None:
    count, rows, columns = bands.shape
    placing = Affine.translation(*CENTRE) * rasters.GRID * Affine.scale(cell)
    with rasterio.open(
        path, "w", "GTiff", columns, rows, count, f"EPSG:{EPSG}", placing, bands.dtype, **options
    ) as file:
        file.write(bands)
        if unit:
            file.units = (unit,)


def write_footprints(case: Case, path: Path) -> None:
    outlines: dict[str, Sequence[Point]] = {
        roof.footprint: roof.outline for roof in sorted(case.roofs, key=lambda r: r.footprint)
    }
    houses = [
        shape.outline
        for shape in case.town.shapes
        if shape.kind == "house" and _on_tile(shape.outline)
    ]
    outlines |= {f"F{number}": outline for number, outline in enumerate(houses, 19)}
    features = [
        {
            "type": "Feature",
            "properties": {"footprint_id": name},
            "geometry": {
                "type": "Polygon",
                "coordinates": [
                    [
                        (round(CENTRE[0] + x, 2), round(CENTRE[1] + y, 2))
                        for x, y in (*outline, outline[0])
                    ]
                ],
            },
        }
        for name, outline in outlines.items()
    ]
    crs = {"type": "name", "properties": {"name": f"urn:ogc:def:crs:EPSG::{EPSG}"}}
    layer = {"type": "FeatureCollection", "crs": crs, "features": features}
    path.write_text(json.dumps(layer) + "\n", encoding="utf-8")


def _on_tile(outline: Sequence[Point]) -> bool:
    return all(abs(x) < TILE[0] / 2 and abs(y) < TILE[1] / 2 for x, y in outline)
