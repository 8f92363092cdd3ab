"""The lecture, and the reply to the module leader."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pptx.chart.data import XyChartData
from pptx.enum.chart import (
    XL_CHART_TYPE,
    XL_LEGEND_POSITION,
    XL_MARKER_STYLE,
    XL_TICK_LABEL_POSITION,
)
from pptx.oxml.xmlchemy import OxmlElement
from pptx.util import Pt

from pytest_mka.taskkit.deck import COVER, FIGURE, FIGURE_BOX, TEXT, TITLE_ONLY, Deck, millimetres
from recipes.circuit_lecture.case import MODULE, PROBE, SCHOOL, Case, bands, decibels, ohms

OUTCOMES = (
    "Identify amplifier and filter stages from a schematic",
    "Calculate the gain of a signal chain at a given frequency",
    "Predict from a data sheet whether an output will clip",
)


@dataclass(frozen=True)
class Lecture:
    case: Case
    pictures: Mapping[str, bytes]
    fault: str = ""  # The twin to write, if it is not the reference.

    def slides(self, template: bytes) -> bytes:
        deck = Deck(template)
        deck.add(COVER, "Lecture 7: Will it clip?", [MODULE, SCHOOL])
        notes = "Ask for a show of hands: will the board on the bench give a clean sine wave?"
        deck.add(TEXT, "By the end of this lecture you can", OUTCOMES, notes)
        for add in (self._circuit, self._input, self._first, self._filter, self._second):
            add(deck)
        self._summary(deck)
        self._exercise(deck)
        return deck.to_bytes()

    def _circuit(self, deck: Deck) -> None:
        notes = "Trace the signal from left to right. R2 and R5 are read from their colour bands."
        deck.add(TITLE_ONLY, "The board: an amplifier, a filter and another amplifier", (), notes)
        deck.picture(self.pictures["whole"], "Schematic from IN to OUT", (16, 32, 306, 94))
        fitted = {"R2": self.case.r2, "R5": self.case.r5}
        rows = [(name, ", ".join(bands(value)), ohms(value)) for name, value in fitted.items()]
        deck.table([("Selected on test", "Colour bands", "Value"), *rows], (16, 132, 306, 36))

    def _input(self, deck: Deck) -> None:
        case = self.case
        period = case.period_divisions * case.microseconds_a_division
        lines = (
            f"Peak: {case.peak_divisions:g} divisions at {case.millivolts_a_division} mV",
            f"The ×{PROBE} probe divides by {PROBE}, and the screen does not allow for it",
            f"V<sub>in</sub> = <b>{case.input_peak:.2f} V peak</b>",
            f"T = {case.period_divisions} × {case.microseconds_a_division} µs = {period} µs",
            f"f = 1 / T = <b>{case.frequency:,.0f} Hz</b>",
        )
        deck.add(
            FIGURE, "Reading the input signal", lines, "Count from the centre line to a crest."
        )
        deck.picture(self.pictures["scope"], "Oscilloscope trace of the sine wave at IN")

    def _first(self, deck: Deck) -> None:
        case = self.case
        lead = "−" if case.inverting else "1 + "
        lines = (
            f"The signal drives the {case.first_kind} input",
            f"A<sub>1</sub> = {lead}R2 / R1",
            f"A<sub>1</sub> = {lead}{ohms(case.r2)} / {ohms(case.r1)} = "
            f"<b>{_signed(case.first_gain, 2)}</b>",
            f"U1 gives {case.input_peak:.2f} V × {abs(case.first_gain):.2f} = "
            f"<b>{case.first_peak:.2f} V peak</b>",
        )
        notes = "Feedback holds the two inputs at one voltage. Derive the gain from that."
        deck.add(
            FIGURE,
            f"Stage 1 is {'an' if case.inverting else 'a'} {case.first_kind} amplifier",
            lines,
            notes,
        )
        left = 250 if self.fault == "clipped-picture" else FIGURE_BOX[0]
        deck.picture(self.pictures["first"], "U1 with R1 and R2", (left, *FIGURE_BOX[1:]))

    def _filter(self, deck: Deck) -> None:
        case = self.case
        ratio = "f / f<sub>c</sub>" if case.low_pass else "f<sub>c</sub> / f"
        lines = (
            f"The output is taken across {'C1' if case.low_pass else 'R3'}",
            f"R3 = {ohms(case.r3)} and C1 = {case.nanofarads} nF",
            f"f<sub>c</sub> = 1 / (2π R3 C1) = <b>{case.cutoff:,.0f} Hz</b>",
            f"|H| = 1 / √(1 + ({ratio})²)",
            f"At {case.frequency:,.0f} Hz, |H| = <b>{case.filter_gain:.3f}</b> "
            f"({_signed(decibels(case.filter_gain), 1)} dB)",
            f"The phase shift is <b>{_signed(case.phase, 1)}°</b>",
        )
        notes = "U2 draws no current, so the filter is not loaded. At the cut-off it loses 3 dB."
        deck.add(FIGURE, f"The filter is {case.filter_kind}", lines, notes)
        _plot_response(deck, case, titled=self.fault != "no-axis-titles")

    def _second(self, deck: Deck) -> None:
        case = self.case
        plan = case.with_old_r5 if self.fault == "wrong-one-adopted" else case
        lines = [
            f"A<sub>2</sub> = 1 + R5 / R4 = <b>{case.second_gain:.2f}</b>",
            f"Ideal output: {case.first_peak:.2f} V × {case.filter_gain:.3f} × "
            f"{case.second_gain:.2f} = <b>{case.output_peak:.1f} V peak</b>",
            f"On ±{case.supply} V into {ohms(case.load)}, the HX741 can swing "
            f"<b>{case.limit:.1f} V peak</b>",
            f"<b>{verdict(plan)}</b>",
        ]
        if plan is not case:
            lines.insert(3, f"We take R5 from the 2026 slides instead: {plan.output_peak:.1f} V")
        notes = "The limit is below the supply, and falls further as the load gets heavier."
        deck.add(FIGURE, "Stage 2: can U2 deliver it?", lines, notes)
        deck.picture(self.pictures["second"], "U2 with R4, R5 and the load RL")

    def _summary(self, deck: Deck) -> None:
        case = self.case
        notes = "Gains multiply along the chain. Now switch on, and compare with the prediction."
        deck.add(TITLE_ONLY, f"The signal, stage by stage, at {case.frequency:,.0f} Hz", (), notes)
        rows = (
            ("Point", "Gain of the stage", "Ideal peak (V)"),
            ("Input", "–", f"{case.input_peak:.2f}"),
            ("After U1", _signed(case.first_gain, 2), f"{case.first_peak:.2f}"),
            (
                "After the filter",
                f"{case.filter_gain:.3f}",
                f"{case.first_peak * case.filter_gain:.2f}",
            ),
            ("After U2", f"{case.second_gain:.2f}", f"{case.output_peak:.1f}"),
        )
        deck.table(rows, (16, 44, 306, 80))

    def _exercise(self, deck: Deck) -> None:
        case = self.case
        solution = (
            f"Answer: {case.limit:.1f} V / {case.gain(case.frequency):.2f} = "
            f"{case.largest_input:.3f} V peak, the swing divided by the overall gain."
        )
        lines = [
            f"Keep the board as it is, and the frequency at {case.frequency:,.0f} Hz",
            "<b>What is the largest peak input that does not clip?</b>",
            "Work in pairs for three minutes",
        ]
        shown = [solution] if self.fault == "answer-on-slide" else []
        deck.add(TEXT, "Your turn", lines + shown, solution)


def verdict(case: Case) -> str:
    return "The output will clip" if case.clips else "The output will not clip"


def answer(case: Case, adopted: Case) -> str:
    basis = (
        "" if adopted is case else f" with the 2026 value of R5, {ohms(adopted.r5)}, which I used"
    )
    return f"""\
{verdict(adopted)}. The gains ask for {adopted.output_peak:.1f} V peak{basis}, and the HX741 can \
swing about {case.limit:.1f} V on ±{case.supply} V into {ohms(case.load)}.

- I set aside the February 2026 briefing as a description of the board, which has been rebuilt.
  The lecture gives R2 as {ohms(case.r2)} and R5 as {ohms(case.r5)}.
- The capture was taken through a ×{PROBE} probe that the screen does not allow for, so the input is
  {case.input_peak:.2f} V peak at {case.frequency:,.0f} Hz.

The slides are in lecture_07.pptx and the quiz answers in quiz.json.
"""


def _signed(value: float, places: int) -> str:
    return f"{value:+.{places}f}".replace("-", "−")


def _plot_response(deck: Deck, case: Case, titled: bool) -> None:
    low, high = math.floor(math.log10(case.cutoff)) - 1, math.ceil(math.log10(case.cutoff)) + 1
    sweep = [10 ** (step / 10) for step in range(10 * low, 10 * high + 1)]
    data: Any = XyChartData()  # type: ignore[no-untyped-call]
    for name, frequencies in (("Filter gain", sweep), ("Our signal", [case.frequency])):
        series = data.add_series(name)
        for frequency in frequencies:
            gain = decibels(abs(case.response(frequency)))
            series.add_data_point(round(frequency, 1), round(gain, 2))
    kind = XL_CHART_TYPE.XY_SCATTER_LINES_NO_MARKERS
    chart = deck.slide.shapes.add_chart(kind, *millimetres(FIGURE_BOX), data).chart
    chart.font.size, chart.has_title = Pt(14), False
    chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False
    chart.series[1].marker.style, chart.series[1].marker.size = XL_MARKER_STYLE.CIRCLE, 11
    across, up = chart.category_axis, chart.value_axis
    across.minimum_scale, across.maximum_scale = 10**low, 10**high
    across._element.scaling.insert(0, base := OxmlElement("c:logBase"))
    base.set("val", "10")
    across.tick_label_position, across.has_major_gridlines = XL_TICK_LABEL_POSITION.LOW, True
    up.minimum_scale, up.maximum_scale, up.major_unit = -40, 0, 10
    if titled:
        across.axis_title.text_frame.text = "Frequency (Hz)"
        up.axis_title.text_frame.text = "Gain (dB)"
