"""The reference figure: the annotated gel, its calibration and the concentrations."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image, ImageFilter, ImageOps

from pytest_mka.taskkit.charts import to_picture
from pytest_mka.taskkit.photo import rgb
from recipes.enzyme_release import gel
from recipes.enzyme_release.case import MINIMUM_MG_ML, PRODUCT, Case

COLOURS = {"RELEASE": "#2b6a99", "HOLD": "#c2571a"}


def draw(case: Case, photo: Image.Image, *, axis_labels: bool = True) -> Image.Image:
    figure = Figure((13, 7))
    figure.subplots_adjust(0.055, 0.08, 0.985, 0.895, wspace=0.16, hspace=0.42)
    figure.suptitle(f"Release testing of {PRODUCT}, gel run {case.run}", weight="bold", size=14)
    panels = figure.subplot_mosaic("AB;AC", width_ratios=(3, 2))
    _gel(panels["A"], case, photo)
    _lane_labels(panels["A"], case)
    _calibration(panels["B"], case)
    if axis_labels:
        panels["B"].set(xlabel="Relative mobility, Rf", ylabel="Mass (kDa, log scale)")
    _concentrations(panels["C"], case)
    return to_picture(figure, 110).quantize(palette=_palette(), dither=Image.Dither.NONE)


def _palette() -> Image.Image:
    """Small, yet with enough greys to keep the gel's faint bands."""
    ramps = [np.linspace(0, (1, 1, 1), 64), *(np.linspace(rgb(c), 1, 16) for c in COLOURS.values())]
    palette = Image.new("P", (1, 1))
    palette.putpalette((255 * np.concatenate(ramps)).round().astype(np.uint8).tobytes())
    return palette


def _gel(axes: Axes, case: Case, photo: Image.Image) -> None:
    upright = ImageOps.mirror(photo) if case.face_down else photo
    # Grain would triple the size of the file.
    smooth = upright.convert("L").reduce(2).filter(ImageFilter.GaussianBlur(0.8))
    axes.imshow(smooth, cmap="gray", vmin=0, vmax=235, extent=(0, gel.SIZE[0], gel.SIZE[1], 0))
    axes.set(xlim=(gel.LEFT - 15, gel.RIGHT + 15), ylim=(gel.BOTTOM + 20, gel.WELLS - 15))
    mirrored = ", mirrored to put lane 1 on the left" * case.face_down
    axes.set_title(f"A   Coomassie-stained gel{mirrored}", loc="left", y=1)
    heights = [gel.place(1, gel.mobility(mass))[1] for mass in case.ladder.bands]
    axes.set_yticks(heights, [str(mass) for mass in case.ladder.bands])
    axes.set_ylabel(f"Ladder {case.ladder.name} (kDa)")
    for lot in case.lots:
        if not lot.pure:
            x, y = gel.place(lot.lane, gel.mobility(lot.extra_mass))
            label, colour = f"Over limit\n{lot.extra_mass:.0f} kDa", COLOURS["HOLD"]
            tail = (x, y + (95 if lot.extra_mass < lot.mass else -60))
            arrow = {"arrowstyle": "->", "color": colour, "shrinkB": 6}
            axes.annotate(
                label, (x, y), tail, arrowprops=arrow, ha="center", color=colour, weight="bold"
            )


def _lane_labels(axes: Axes, case: Case) -> None:
    lots = sorted(case.lots, key=lambda lot: lot.lane)
    names = ["Ladder", "Limit", *(f"Lot {lot.name}" for lot in lots), "Limit", "Buffer"]
    labels = [f"{lane}\n{name}" for lane, name in enumerate(names, start=1)]
    axes.set_xticks([gel.place(lane, 0)[0] for lane in range(1, 11)], labels)


def _calibration(axes: Axes, case: Case) -> None:
    masses = case.ladder.bands
    rf = np.array([gel.mobility(mass) for mass in masses])
    slope, intercept = np.polyfit(rf, np.log10(masses), 1)
    fit = f"log mass = {intercept:.3f} − {-slope:.3f} Rf"
    axes.semilogy(rf, 10 ** (intercept + slope * rf), color="#777777", label=fit)
    axes.plot(rf, masses, "o", color=COLOURS["RELEASE"], label=f"{case.ladder.name} bands")
    axes.set_yticks((10, 20, 50, 100, 200), ("10", "20", "50", "100", "200"))
    axes.set(xlim=(0, 1))
    axes.set_title("B   Mass calibration", loc="left", y=1)
    axes.legend(loc="lower left", frameon=False)


def _concentrations(axes: Axes, case: Case) -> None:
    bars = axes.bar(
        [f"Lot {lot.name}\n{case.decision(lot)}" for lot in case.lots],
        [lot.mg_ml for lot in case.lots],
        color=[COLOURS[case.decision(lot)] for lot in case.lots],
    )
    axes.bar_label(bars, fmt="%.2f", label_type="center", padding=-10, color="white", weight="bold")
    minimum = f"Minimum, {MINIMUM_MG_ML:.2f} mg/mL"
    axes.axhline(MINIMUM_MG_ML, color="black", linestyle="--", linewidth=1, label=minimum)
    axes.set(ylabel="Concentration (mg/mL)", ylim=(0, 3.5))
    axes.set_title("C   Bradford concentration and decision", loc="left", y=1)
    axes.legend(loc="upper left", frameon=False)
