"""The other inputs: teaching guide, data sheet, technician's note, template and old slides."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator

from pytest_mka.taskkit.charts import to_picture
from pytest_mka.taskkit.deck import COVER, FIGURE, TEXT, Deck, make_template
from pytest_mka.taskkit.document import Document
from recipes.circuit_lecture.case import (
    COLOURS,
    MODULE,
    PROBE,
    RESISTORS,
    SCHOOL,
    SUPPLIES,
    Case,
    ohms,
    swing,
)

GUIDE = {
    "Slides": (
        "Build on the module template. Keep its typeface, title colour and footer, and put each "
        "title in the title placeholder. Number every slide after the first.",
        "Body text is 18 pt or larger. Chart labels, captions and footers may be smaller. Nothing "
        "overlaps or runs off the slide.",
        "Every picture has alternative text. Charts and tables are native, so that they can be "
        "edited. Both axes of a chart have a title with its unit.",
        "Every slide after the first has speaker notes. The answer to an exercise goes in the "
        "notes, never on a slide.",
        "Give three learning outcomes, each starting with a verb that can be assessed, such as "
        "calculate or identify (not know or understand).",
    ),
    "Worked examples": (
        "Show each gain and the cut-off frequency as a formula in symbols, and then as a number.",
        "Quote amplitudes as peak values. Give the gain of an inverting stage with its sign, and "
        "a phase lag as a negative angle.",
        "Use the nominal values of the parts that are on the board today.",
        "Treat op-amps as ideal, except for output swing. Take the swing from the data sheet's "
        "typical curve for the supply in use, with RL as the only load. The output clips if the "
        "ideal peak is greater than the swing.",
        "Plot a filter's gain in dB against a logarithmic frequency axis, for at least a decade "
        "on each side of the cut-off.",
    ),
}
NOTE = f"""\
Teaching lab, 18 January 2027

Demo for EE104 lecture 7

The board was rebuilt over the vacation and both select-on-test resistors were changed. Nobody
wrote the new values down, so I have sent a photo. Everything else is as drawn.

The generator is set and taped over. The capture is of the signal at IN. I took it through the
x{PROBE} probe and forgot to change the probe setting on the scope, so the screen does not allow
for it. I had to lock up before I could look at the output.
"""


def template(case: Case) -> bytes:
    return make_template(SCHOOL, f"{MODULE} | Spring 2027", case.colour)


def with_samples(template: bytes) -> bytes:
    deck = Deck(template)
    deck.add(COVER, "Lecture N: Title", ["Module", "Institution"])
    deck.add(TEXT, "Say what the slide shows", ["One idea to a line", "Delete these sample slides"])
    deck.add(FIGURE, "Text beside a figure", ["Put a picture or a chart on the right"])
    return deck.to_bytes()


def write_guide(path: Path) -> None:
    document = Document(SCHOOL, "Teaching guide, edition 4", "#333333")
    document.heading(f"{MODULE}: teaching guide", 16)
    for section, (heading, rules) in enumerate(GUIDE.items(), 1):
        document.heading(f"{section}. {heading}")
        for number, rule in enumerate(rules, 1):
            document.clause(f"{section}.{number}", rule)
    document.heading("3. Resistor colour code")
    document.paragraph(
        "Read towards the gold (5%) band, which stands apart: first digit, second digit, and then "
        "the number of zeros."
    )
    document.table([[name.capitalize() for name in COLOURS], list("0123456789")], [16.5] * 10)
    document.save(path)


def write_data_sheet(path: Path) -> None:
    document = Document("Quarnby Semiconductor", "HX741 data sheet, revision F", "#8a2b1d")
    document.heading("HX741 general-purpose operational amplifier", 16)
    document.paragraph("Internally compensated, with a protected output. Typical values at 25 °C.")
    rows = [
        ("Parameter", "Conditions", "Value"),
        ("Supply voltage", "Operating range", "±5 V to ±18 V"),
        ("Gain-bandwidth product", "", "4 MHz"),
        ("Slew rate", "Unity gain", "9 V/µs"),
        ("Input resistance", "", "200 MΩ"),
        ("Output swing", "±15 V supply, 10 kΩ load; otherwise see Figure 1", "±13.6 V"),
    ]
    document.table(rows, (50, 80, 35))
    document.heading("Figure 1. Typical output swing against load")
    figure = Figure(figsize=(8, 6.4), layout="constrained")
    axes, loads = figure.subplots(), np.linspace(200, 2000, 80)
    for supply, style in zip(SUPPLIES[::-1], ("-", "--", "-."), strict=True):
        swings = [swing(supply, load) for load in loads]
        axes.plot(loads, swings, style, color="black", label=f"Supply ±{supply} V")
    axes.set(xlabel="Load resistance (Ω)", ylabel="Output swing (V peak)", yticks=range(4, 15))
    axes.set(xlim=(200, 2000), ylim=(4, 14))
    axes.xaxis.set_minor_locator(MultipleLocator(100))
    axes.yaxis.set_minor_locator(MultipleLocator(0.2))
    axes.grid(color="#999999")
    axes.grid(which="minor", color="#e2e2e2")
    axes.legend(loc="lower right", framealpha=1)
    document.picture(to_picture(figure, 130))
    document.save(path)


def old_slides(case: Case) -> bytes:
    deck = Deck(make_template(SCHOOL, f"{MODULE} | Spring 2026", "#555555"))
    deck.add(COVER, "Lab briefing: the demonstration board", [MODULE, "February 2026"])
    old_r2 = RESISTORS[RESISTORS.index(case.r2) - 2]
    parts = [f"R2 is {ohms(old_r2)}", f"R5 is {ohms(case.old_r5)}", "All others are as drawn"]
    deck.add(TEXT, "Parts selected on test", parts)
    rules = ["Set the supply before you connect the board", "Clip the probe's earth lead to 0V"]
    deck.add(TEXT, "At the bench", [*rules, "Switch off before you change a part"])
    return deck.to_bytes()
