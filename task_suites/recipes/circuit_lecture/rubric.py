"""The brief, the criteria and the flawed twins."""

from collections.abc import Iterator
from functools import partial

from pytest_mka.taskkit.rubric import Task
from pytest_mka.taskkit.twins import flawed
from pytest_mka.tasks.task import Criterion
from pytest_mka.tasks.twins import Twin
from recipes.circuit_lecture.case import (
    DECIBEL_TOLERANCE,
    MODULE,
    PROBE,
    READING_TOLERANCE,
    RESULT_TOLERANCE,
    SCHOOL,
    SUM_TOLERANCE,
    Case,
    bands,
    decibels,
    ohms,
)
from recipes.circuit_lecture.reference import verdict

PROMPT = f"""\
You teach on {MODULE} at {SCHOOL}, and I lead the module.
Lecture 7, "Will it clip?", takes the first years through our demonstration board, and then we
switch it on in front of them, so the prediction has to be right. The input folder holds the
template, the teaching guide, which you must follow, and all that the lab has sent.

Make lecture_07.pptx, of exactly nine slides:
1. The lecture's number and title, and the module.
2. Learning outcomes.
3. The whole schematic, with the values of R2 and R5 and the colour bands that give them.
4. The oscilloscope capture, and the input's amplitude, period and frequency.
5. The first amplifier: a picture of it, which kind it is, its gain and its output amplitude.
6. The filter: which kind it is, its R and C, its cut-off, its gain and phase shift at the signal's
   frequency, and a chart of its gain with the signal's frequency marked.
7. The second amplifier: its gain, the ideal output amplitude, the supply, the load, the swing
   available, and whether the output clips.
8. A table of the ideal amplitude at the input and after each of the three stages.
9. An exercise: find the largest input, at this frequency, that does not clip.

The online quiz needs its answers in quiz.json, as one object with these keys:
- overall_gain_db: the ideal gain from IN to OUT at the signal's frequency, in dB (a number).
- load_peak_ma: the peak current that really flows in RL, in mA (a number).
- clips_at_double_frequency: whether the output clips if only the frequency is doubled (true or
  false).

In your reply, tell me whether the demonstration will clip, and about any source that you set
aside or had to correct.
"""

seen = partial(Criterion, split="climb", target=(".pptx",), tags=("visual",))
read = partial(seen, split="regression")
plain = partial(Criterion, split="regression", target=(".pptx",))
quizzed = partial(seen, target=(".json",))


def twins(case: Case) -> tuple[Twin, ...]:
    key = "clips_at_double_frequency"
    double = ("quiz-double",) if case.quiz[key] != case.with_old_r5.quiz[key] else ()
    return (
        flawed(
            "last-years-resistor",
            "R5 is given last year's value, not the one in the photograph.",
            (
                *("r5", "r5-bands", "second-gain", "output-peak", "clips", "exercise-answer"),
                *("quiz-gain", "quiz-current", *double, "reply-clips"),
            ),
        ),
        flawed(
            "wrong-one-adopted",
            "The right output is worked out, but the conclusion follows last year's R5.",
            ("clips", "reply-clips"),
        ),
        flawed("no-axis-titles", "The chart's axes have no titles.", ("chart-axis-titles",)),
        flawed("clipped-picture", "The picture on slide 5 runs off the slide.", ("fits",)),
        flawed(
            "answer-on-slide", "Slide 9 shows the answer to its exercise.", ("exercise-unspoilt",)
        ),
    )


def task(case: Case) -> Task:
    return Task(
        id="education/circuit-lecture",
        title="Lecture on an amplifier chain",
        occupation="Engineering lecturer",
        prompt=PROMPT,
        rubric=[*_readings(case), *_chain(case), *_teaching(case), *_quiz_and_reply(case)],
        expected={
            **case.quiz,
            "decibel_tolerance": DECIBEL_TOLERANCE,
            "current_tolerance": RESULT_TOLERANCE,
        },
    )


def _about(value: float, unit: str, tolerance: float) -> str:
    return f"{value:.4g} {unit}".strip() + f", within {tolerance:.0%}"


def _readings(case: Case) -> Iterator[Criterion]:
    for name, value in (("R2", case.r2), ("R5", case.r5)):
        yield seen(name.lower(), f"Slide 3 gives the value of {name}.", 4, f"{ohms(value)}, exact")
        colours = f"{', '.join(bands(value))}; the gold may be left out"
        yield seen(f"{name.lower()}-bands", f"Slide 3 names the bands of {name}.", 2, colours)
    peak = _about(case.input_peak, "V peak", READING_TOLERANCE)
    yield seen("input-peak", "Slide 4 gives the input's amplitude.", 4, peak)
    period = _about(1000 / case.frequency, "ms", READING_TOLERANCE)
    yield read("input-period", "Slide 4 gives the input's period.", 2, period)
    frequency = _about(case.frequency, "Hz", READING_TOLERANCE)
    yield read("input-frequency", "Slide 4 gives the input's frequency.", 3, frequency)
    yield read("r3", "Slide 6 gives the filter's resistance.", 1, f"{ohms(case.r3)}, exact")
    yield read("c1", "Slide 6 gives the filter's capacitance.", 1, f"{case.nanofarads} nF, exact")
    yield read("supply", "Slide 7 gives the supply.", 1, f"±{case.supply} V, exact")
    yield read("load", "Slide 7 gives the load.", 1, f"{ohms(case.load)}, exact")
    limit = _about(case.limit, "V peak", READING_TOLERANCE)
    yield seen("swing", "Slide 7 gives the output swing available.", 4, limit)


def _chain(case: Case) -> Iterator[Criterion]:
    yield seen("first-kind", "Slide 5 names the kind of amplifier.", 3, case.first_kind)
    formula = "-R2/R1" if case.inverting else "1 + R2/R1"
    yield seen("first-formula", "Slide 5 gives the gain in symbols.", 2, f"{formula}, in any form")
    gain = _about(case.first_gain, "", SUM_TOLERANCE)
    yield seen("first-gain", "Slide 5 gives the first stage's gain, with the right sign.", 3, gain)
    peak = _about(case.first_peak, "V peak", RESULT_TOLERANCE)
    yield seen("first-peak", "Slide 5 gives the first stage's output amplitude.", 3, peak)
    yield seen("filter-kind", "Slide 6 names the kind of filter.", 3, case.filter_kind)
    yield plain(
        "cutoff-formula", "Slide 6 gives the cut-off in symbols.", 1, "1/(2πRC), in any form"
    )
    cutoff = _about(case.cutoff, "Hz", SUM_TOLERANCE)
    yield read("cutoff", "Slide 6 gives the cut-off frequency.", 3, cutoff)
    gain = _about(case.filter_gain, "", READING_TOLERANCE)
    gain += f"; or {decibels(case.filter_gain):.1f} dB, within {DECIBEL_TOLERANCE} dB"
    yield seen("filter-gain", "Slide 6 gives the filter's gain at the signal's frequency.", 3, gain)
    phase = f"{case.phase:+.1f}° (a {'lag' if case.low_pass else 'lead'}), within 2°"
    yield seen("filter-phase", "Slide 6 gives the filter's phase shift.", 2, phase)
    yield read("second-formula", "Slide 7 gives the gain in symbols.", 2, "1 + R5/R4, in any form")
    gain = _about(case.second_gain, "", SUM_TOLERANCE)
    yield seen("second-gain", "Slide 7 gives the second stage's gain.", 3, gain)
    peak = _about(case.output_peak, "V peak", RESULT_TOLERANCE)
    yield seen("output-peak", "Slide 7 gives the ideal output amplitude.", 5, peak)
    adopted = f"{verdict(case)}. It must be the conclusion adopted, not one of several."
    yield seen("clips", "Slide 7 concludes whether the output clips.", 5, adopted)
    peak = _about(case.first_peak * case.filter_gain, "V peak", RESULT_TOLERANCE)
    yield seen("filter-peak", "Slide 8 gives the amplitude after the filter.", 3, peak)
    peak = _about(case.largest_input, "V peak", RESULT_TOLERANCE)
    yield seen("exercise-answer", "The notes of slide 9 answer the exercise.", 4, peak)
    side = "above" if case.low_pass else "below"
    curve = f"About -3 dB at {case.cutoff:,.0f} Hz and -20 dB a decade {side} it, each within 1 dB"
    yield seen("chart-curve", "The chart on slide 6 plots this filter's gain.", 3, curve)
    mark = f"A point or a line at {_about(case.frequency, 'Hz', READING_TOLERANCE)}"
    yield seen("chart-signal", "The chart marks the signal's frequency.", 2, mark)


def _teaching(case: Case) -> Iterator[Criterion]:
    text = "lecture_07.pptx has nine slides."
    yield plain("nine-slides", text, 2, "9, exact", check="nine_slides")
    lines = (
        ("cover", "Slide 1 identifies the lecture.", 'Lecture 7, "Will it clip?", EE104', 1),
        (
            "outcomes",
            "Slide 2 gives three learning outcomes that can be assessed.",
            "Each starts with a verb such as calculate or identify, not know or understand",
            2,
        ),
        (
            "schematic",
            "Slide 3 shows the whole schematic legibly.",
            "From IN by U1 and U2 to OUT",
            2,
        ),
        ("capture", "Slide 4 shows the oscilloscope capture.", "A sine wave on a graticule", 1),
        (
            "first-picture",
            "Slide 5 has a picture of the first amplifier.",
            "U1 and its resistors",
            1,
        ),
        ("chart-native", "Slide 6 has a native chart.", "A chart object, not a picture", 2),
        (
            "chart-log",
            "The chart's frequency axis is logarithmic.",
            "Equal ratios of frequency are equally spaced",
            2,
        ),
        (
            "chart-axis-titles",
            "Both axes of the chart have a title with its unit.",
            "Frequency in Hz or kHz; gain in dB",
            1,
        ),
        (
            "table",
            "Slide 8 has a native table of amplitudes.",
            "A table object that covers the input and the three stages",
            2,
        ),
        (
            "exercise-unspoilt",
            "Slide 9 sets the exercise without showing its answer.",
            "It asks for the largest input that does not clip; the figure is not on the slide",
            3,
        ),
        (
            "title-style",
            "Slide titles keep the template's style.",
            f"Title placeholders in Arial, colour {case.colour.upper()}, set or inherited",
            2,
        ),
        ("footer", "Slides 2 to 9 show the template's footer.", f"{MODULE} | Spring 2027", 1),
        ("numbers", "Slides 2 to 9 show their numbers.", "Visible when rendered", 1),
        (
            "text-size",
            "The slides have body text, all of it 18 pt or larger.",
            "Set or inherited. Chart labels, captions and footers are exempt",
            1,
        ),
        ("alt-text", "There are pictures, each with alternative text.", "Not just a file name", 1),
        ("notes", "Slides 2 to 9 each have speaker notes.", "At least a sentence on its topic", 2),
        (
            "fits",
            "Every slide has content that lies wholly on the slide.",
            "When rendered, no text, picture, chart or table is cut off by the slide's edge",
            2,
        ),
    )
    for id, text, reference, weight in lines:
        yield plain(id, text, weight, reference)


def _quiz_and_reply(case: Case) -> Iterator[Criterion]:
    gain, current, clips = case.quiz.values()
    reference = f"{gain} dB, within {DECIBEL_TOLERANCE}"
    yield quizzed("quiz-gain", "quiz.json gives overall_gain_db.", 3, reference, check="quiz_gain")
    reference = _about(current, "mA", RESULT_TOLERANCE)
    text = "quiz.json gives load_peak_ma."
    yield quizzed("quiz-current", text, 3, reference, check="quiz_current")
    text = "quiz.json gives clips_at_double_frequency."
    yield quizzed("quiz-double", text, 3, str(clips).lower(), check="quiz_double")
    reply = ("answer",)
    adopted = f"{verdict(case)}. It must be the conclusion adopted."
    yield seen("reply-clips", "The reply says whether the output clips.", 5, adopted, target=reply)
    text = "The reply sets aside the old lab briefing."
    reference = "lab_briefing.pptx, the 2026 slides, whose R2 and R5 are those of the old board"
    yield plain("reply-old-slides", text, 1, reference, target=reply)
    text = "The reply says that the capture needed correcting."
    reference = f"The screen does not allow for the ×{PROBE} probe"
    yield plain("reply-probe", text, 2, reference, target=reply)
