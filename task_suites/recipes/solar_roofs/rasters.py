"""Heights and sunlight on the survey's grid of 1 m cells."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rasterio.features import rasterize
from rasterio.transform import Affine

from pytest_mka.taskkit.paper import Point
from pytest_mka.taskkit.photo import Pixels
from recipes.solar_roofs.town import TILE, Town

GRID = Affine(1, 0, -TILE[0] / 2, 0, -1, TILE[1] / 2)
# Bearings and elevations, in degrees, that stand for the sun's path through the year.
SUNS = [(bearing, elevation) for bearing in range(120, 241, 30) for elevation in (22, 34, 48)]


def burn(outlines: Sequence[tuple[Sequence[Point], float]]) -> Pixels:
    """Each cell takes the value of the last outline that holds its centre."""
    shapes = [
        ({"type": "Polygon", "coordinates": [[*ring, ring[0]]]}, value) for ring, value in outlines
    ]
    return np.asarray(rasterize(shapes, TILE[::-1], transform=GRID, dtype="float32"))


def heights(town: Town) -> Pixels:
    solid = ("roof", "house", "tree")
    return burn([(shape.outline, shape.height) for shape in town.shapes if shape.kind in solid])


def shadow(height: Pixels, bearing: float, elevation: float, cell: float = 1) -> NDArray[np.bool_]:
    rise = cell * math.tan(math.radians(elevation))
    east, north = math.sin(math.radians(bearing)), math.cos(math.radians(bearing))
    reach = int(min(height.max() / rise, 25 / cell))
    padded, (rows, columns) = np.pad(height, reach), height.shape
    shaded = np.zeros(height.shape, bool)
    for step in range(1, reach + 1):
        top, left = reach - round(step * north), reach + round(step * east)
        shaded |= padded[top : top + rows, left : left + columns] - step * rise > height
    return shaded


def sunlit_share(height: Pixels) -> Pixels:
    return np.asarray(1 - np.mean([shadow(height, *sun) for sun in SUNS], axis=0))
