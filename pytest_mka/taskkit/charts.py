"""Turn Matplotlib figures and drawings into small pictures that carry no metadata."""

import io

from PIL import Image

from pytest_mka.taskkit.building import needs_extra

with needs_extra():
    from matplotlib.figure import Figure


def to_picture(figure: Figure, dpi: int = 120) -> Image.Image:
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=dpi)
    return Image.open(file).convert("RGB")


def png(image: Image.Image, colours: int = 96) -> bytes:
    """Flat artwork as a palette PNG, about a third of the size in full colour."""
    file = io.BytesIO()
    # This method keeps the colour of a thin line, which the default merges into its neighbours.
    palette = image.quantize(colours, Image.Quantize.FASTOCTREE)
    palette.info.clear()
    palette.save(file, "PNG", optimize=True)
    return file.getvalue()
