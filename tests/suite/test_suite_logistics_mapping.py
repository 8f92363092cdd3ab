"""The solar screening task."""

import csv
import json
import shutil
from itertools import pairwise

import numpy as np
import pytest
import rasterio
from rasterio.features import geometry_mask
from without_eyes import ocr, quoted, stored_words

from recipes.solar_roofs import case as facts


@pytest.fixture(scope="module")
def cases():
    return [facts.invent(seed) for seed in range(1, 21)]


@pytest.fixture
def inputs(suites):
    return suites / "logistics_mapping/solar-roofs/input"


def under_footprint(path, footprint):
    layer = json.loads(path.with_name("tile_footprints.geojson").read_bytes())
    shapes = {f["properties"]["footprint_id"]: f["geometry"] for f in layer["features"]}
    with rasterio.open(path) as raster:
        assert layer["crs"]["properties"]["name"].endswith(str(raster.crs.to_epsg()))
        inside = geometry_mask([shapes[footprint]], raster.shape, raster.transform, invert=True)
        return raster.read(1)[inside]


def test_conclusions_vary(cases):
    assert {case.ward for case in cases} == set(facts.WARDS)
    assert {case.qualifies for case in cases} == {True, False}
    assert len({case.ranking[0].footprint for case in cases}) > 4


def test_no_deciding_value_is_within_its_tolerance_of_a_threshold(cases):
    for case in cases:
        assert abs(case.grant_mwh / case.combined_mwh - 1) > facts.TOLERANCE
        for better, worse in pairwise(case.ranking):
            assert better.mwh * (1 - facts.TOLERANCE) > worse.mwh * (1 + facts.TOLERANCE)
        for roof in case.assets:
            over = roof.building.height - facts.HEIGHT_LIMIT
            assert abs(over) > facts.HEIGHT_TOLERANCE
            assert (over > 0) == (roof.role == "tall")


def test_missing_the_panels_or_the_inked_extension_changes_the_scheme(cases):
    for case in cases:
        for role in ("panels", "heritage"):
            assert case.roof(role).uncapped_kwp > case.ranking[1].kwp


def test_the_committed_geodata_give_the_expected_figures(cases, inputs):
    for roof in cases[0].assets:
        height = np.median(under_footprint(inputs / "tile_height.tif", roof.footprint))
        assert height == pytest.approx(roof.building.height, abs=0.1)
        cells = under_footprint(inputs / "tile_irradiation.tif", roof.footprint)
        sunny = cells[cells >= facts.LEAST_IRRADIATION]
        assert (sunny.size, sunny.mean()) == pytest.approx(
            (roof.sunny_area, roof.irradiation), 0.005
        )


def test_the_orthophoto_lies_over_the_footprints(cases, inputs):
    for roof in cases[0].ranking:
        bright = under_footprint(inputs / "tile_orthophoto.tif", roof.footprint) > 205
        pixels_a_rooflight = bright.sum() / roof.building.rooflights
        assert 60 < pixels_a_rooflight < 150


def test_the_register_fits_every_ward_alike(inputs):
    rows = list(csv.DictReader((inputs / "asset_register.csv").read_text().splitlines()))
    notes = {
        frozenset((r["site_note"], r["tenure"]) for r in rows if r["ward"] == ward)
        for ward in facts.WARDS
    }
    assert [len(ward) for ward in notes] == [7]


def test_the_deciding_facts_are_only_in_pictures(cases, inputs, tmp_path):
    copy = shutil.copytree(inputs, tmp_path / "copy")
    (copy / "tile_footprints.geojson").rename(copy / "tile_footprints.json")
    case, text = cases[0], stored_words(copy)
    hidden = [f"{case.combined_mwh:.1f}", "refused", "extension A", "Old Wharf", "railway"]
    assert quoted(hidden, text) == []
    assert quoted([case.grant_mwh], text)


def test_ocr_ties_no_ward_or_asset_to_the_tile(cases, inputs):
    text = ocr(inputs / "conservation_plan.pdf")
    assert "Planning Policy" in text
    assert (
        quoted([*facts.WARDS, *facts.USES, *(roof.footprint for roof in cases[0].roofs)], text)
        == []
    )
