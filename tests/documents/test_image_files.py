import numpy
import pydicom
import pytest
import rasterio
from PIL import Image

from pytest_mka.documents import limits

RAMP = numpy.tile(numpy.linspace(0, 1, 600), (40, 1))


def levels(image):
    return [image.convert("L").getpixel((x, 20)) for x in (0, image.width // 2, image.width - 1)]


def write_map(path, bands, **options):
    count, height, width = bands.shape
    place = {"crs": "EPSG:32612", "transform": rasterio.Affine(2, 0, 700_000, 0, -2, 4_000_000)}
    with rasterio.open(
        path, "w", "GTiff", width, height, count, dtype=bands.dtype, **place, **options
    ) as raster:
        raster.write(bands)


def test_exif_orientation_is_applied(mka, tmp_path):
    image, exif = Image.new("RGB", (600, 900), "white"), Image.Exif()
    image.paste("red", (0, 0, 100, 100))
    exif[0x0112] = 6
    image.save(tmp_path / "photo.jpg", exif=exif)
    shown, caption = mka.view(tmp_path / "photo.jpg")
    assert "900 × 600" in caption
    assert shown.getpixel((880, 20)) == pytest.approx((255, 0, 0), abs=5)


@pytest.mark.parametrize(("name", "dtype", "top"), [("a.png", "u2", 900), ("a.tif", "f4", 0.01)])
def test_deep_samples_are_stretched(mka, tmp_path, name, dtype, top):
    Image.fromarray((RAMP * top).astype(dtype)).save(tmp_path / name)
    shown, caption = mka.view(tmp_path / name)
    assert levels(shown) == pytest.approx([0, 128, 255], abs=3)
    assert "stretched" in caption


def test_cmyk_keeps_its_colour(mka, tmp_path):
    Image.new("CMYK", (600, 600), (255, 0, 0, 0)).save(tmp_path / "a.jpg")
    assert mka.view(tmp_path / "a.jpg")[0].getpixel((5, 5)) == pytest.approx((0, 255, 255), abs=5)


@pytest.mark.parametrize("name", ["a.tif", "a.gif"])
def test_every_frame_can_be_seen(mka, tmp_path, name):
    first, *rest = (Image.new("RGB", (600, 600), colour) for colour in ("red", "lime", "blue"))
    first.save(tmp_path / name, save_all=True, append_images=rest)
    shown, caption = mka.view(tmp_path / name, "--page", "3")
    assert shown.getpixel((5, 5)) == (0, 0, 255)
    assert "frame 3 of 3" in caption
    assert mka.fact(tmp_path / name, "pages") == 3


def test_white_marks_on_a_transparent_ground_can_be_seen(mka, tmp_path):
    image = Image.new("RGBA", (600, 600))
    image.paste("white", (0, 0, 300, 600))
    image.save(tmp_path / "logo.png")
    assert levels(mka.view(tmp_path / "logo.png")[0])[::2] == [255, 128]


def test_a_map_in_sixteen_bit_colour(mka, tmp_path):
    bands = (numpy.stack([RAMP, RAMP * 0, 1 - RAMP]) * 4000).astype("u2")
    write_map(tmp_path / "map.tif", bands, photometric="RGB")
    assert mka.view(tmp_path / "map.tif")[0].getpixel((599, 5)) == (255, 0, 0)
    assert "EPSG:32612" in mka("inspect", tmp_path / "map.tif")
    assert [path.name for path in tmp_path.iterdir()] == ["map.tif"]


def test_missing_data_is_neither_low_nor_high(mka, tmp_path):
    heights = RAMP.astype("f4")[None].copy()
    heights[0, :5] = -3.4e38
    write_map(tmp_path / "map.tif", heights, nodata=-3.4e38)
    shown, _ = mka.view(tmp_path / "map.tif")
    assert levels(shown) == pytest.approx([0, 128, 255], abs=3)
    assert len(set(shown.getpixel((300, 2)))) == 3


@pytest.mark.parametrize(("mode", "ends"), [("MONOCHROME2", [0, 255]), ("MONOCHROME1", [255, 0])])
def test_dicom_is_shown_in_its_own_window(mka, tmp_path, mode, ends):
    scan = pydicom.Dataset()
    scan.SOPClassUID, scan.Modality = pydicom.uid.CTImageStorage, "CT"
    scan.set_pixel_data((RAMP * 4000).astype("u2"), mode, 16)
    scan.RescaleSlope, scan.RescaleIntercept = 1, -1000
    scan.WindowCenter, scan.WindowWidth = 40, 400
    scan.save_as(tmp_path / "IM0001", enforce_file_format=True)
    shown, caption = mka.view(tmp_path / "IM0001")
    assert levels(shown)[:2] == ends
    assert "from -160 (dark) to 240" in caption


def test_a_noisy_photograph_fits_and_its_crop_keeps_every_pixel(mka, tmp_path):
    pixels = numpy.random.default_rng(0).integers(0, 256, (2400, 2400, 3), dtype="u1")
    Image.fromarray(pixels).save(tmp_path / "noise.bmp")
    assert max(mka.view(tmp_path / "noise.bmp")[0].size) > 1000
    detail, _ = mka.view(tmp_path / "noise.bmp", "--crop", f"0,0,{100 / 2400},{100 / 2400}")
    assert (numpy.asarray(detail)[::10, ::10] == pixels[:100, :100]).all()


def test_too_many_pixels_and_cut_files_are_unreadable(mka, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "IMAGE_PIXELS", 100_000)
    Image.new("1", (400, 400)).save(tmp_path / "large.png")
    Image.effect_noise((200, 200), 50).save(tmp_path / "cut.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "cut.png").read_bytes()[:5000])
    files = mka.prepare(tmp_path)
    assert "over the limit" in files["large.png"]["problem"]
    assert "corrupt" in files["cut.png"]["problem"]


def test_view_never_overwrites_its_source(mka, tmp_path):
    Image.new("RGB", (9, 9)).save(path := tmp_path / "a.png")
    before = path.read_bytes()
    assert mka.run("view", path, "--out", path).status == 2
    assert path.read_bytes() == before
