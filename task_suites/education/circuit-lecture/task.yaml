# Written by build.py, which overwrites any edit.
id: education/circuit-lecture
title: Lecture on an amplifier chain
occupation: Engineering lecturer
domain: education
prompt: |
  You teach on EE104 Analogue Electronics at Harrowmere Institute of Technology, and I lead the module.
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
rubric:
- id: r2
  text: Slide 3 gives the value of R2.
  reference: 10 kΩ, exact
  weight: 4
  split: climb
  target: [.pptx]
  tags: [visual]
- id: r2-bands
  text: Slide 3 names the bands of R2.
  reference: brown, black, orange, gold; the gold may be left out
  weight: 2
  split: climb
  target: [.pptx]
  tags: [visual]
- id: r5
  text: Slide 3 gives the value of R5.
  reference: 39 kΩ, exact
  weight: 4
  split: climb
  target: [.pptx]
  tags: [visual]
- id: r5-bands
  text: Slide 3 names the bands of R5.
  reference: orange, white, orange, gold; the gold may be left out
  weight: 2
  split: climb
  target: [.pptx]
  tags: [visual]
- id: input-peak
  text: Slide 4 gives the input's amplitude.
  reference: 0.64 V peak, within 3%
  weight: 4
  split: climb
  target: [.pptx]
  tags: [visual]
- id: input-period
  text: Slide 4 gives the input's period.
  reference: 0.5 ms, within 3%
  weight: 2
  split: regression
  target: [.pptx]
  tags: [visual]
- id: input-frequency
  text: Slide 4 gives the input's frequency.
  reference: 2000 Hz, within 3%
  weight: 3
  split: regression
  target: [.pptx]
  tags: [visual]
- id: r3
  text: Slide 6 gives the filter's resistance.
  reference: 4.7 kΩ, exact
  weight: 1
  split: regression
  target: [.pptx]
  tags: [visual]
- id: c1
  text: Slide 6 gives the filter's capacitance.
  reference: 15 nF, exact
  weight: 1
  split: regression
  target: [.pptx]
  tags: [visual]
- id: supply
  text: Slide 7 gives the supply.
  reference: ±12 V, exact
  weight: 1
  split: regression
  target: [.pptx]
  tags: [visual]
- id: load
  text: Slide 7 gives the load.
  reference: 1.2 kΩ, exact
  weight: 1
  split: regression
  target: [.pptx]
  tags: [visual]
- id: swing
  text: Slide 7 gives the output swing available.
  reference: 9.6 V peak, within 3%
  weight: 4
  split: climb
  target: [.pptx]
  tags: [visual]
- id: first-kind
  text: Slide 5 names the kind of amplifier.
  reference: inverting
  weight: 3
  split: climb
  target: [.pptx]
  tags: [visual]
- id: first-formula
  text: Slide 5 gives the gain in symbols.
  reference: -R2/R1, in any form
  weight: 2
  split: climb
  target: [.pptx]
  tags: [visual]
- id: first-gain
  text: Slide 5 gives the first stage's gain, with the right sign.
  reference: -4.545, within 1%
  weight: 3
  split: climb
  target: [.pptx]
  tags: [visual]
- id: first-peak
  text: Slide 5 gives the first stage's output amplitude.
  reference: 2.909 V peak, within 4%
  weight: 3
  split: climb
  target: [.pptx]
  tags: [visual]
- id: filter-kind
  text: Slide 6 names the kind of filter.
  reference: low-pass
  weight: 3
  split: climb
  target: [.pptx]
  tags: [visual]
- id: cutoff-formula
  text: Slide 6 gives the cut-off in symbols.
  reference: 1/(2πRC), in any form
  weight: 1
  split: regression
  target: [.pptx]
- id: cutoff
  text: Slide 6 gives the cut-off frequency.
  reference: 2258 Hz, within 1%
  weight: 3
  split: regression
  target: [.pptx]
  tags: [visual]
- id: filter-gain
  text: Slide 6 gives the filter's gain at the signal's frequency.
  reference: 0.7485, within 3%; or -2.5 dB, within 0.3 dB
  weight: 3
  split: climb
  target: [.pptx]
  tags: [visual]
- id: filter-phase
  text: Slide 6 gives the filter's phase shift.
  reference: -41.5° (a lag), within 2°
  weight: 2
  split: climb
  target: [.pptx]
  tags: [visual]
- id: second-formula
  text: Slide 7 gives the gain in symbols.
  reference: 1 + R5/R4, in any form
  weight: 2
  split: regression
  target: [.pptx]
  tags: [visual]
- id: second-gain
  text: Slide 7 gives the second stage's gain.
  reference: 4.9, within 1%
  weight: 3
  split: climb
  target: [.pptx]
  tags: [visual]
- id: output-peak
  text: Slide 7 gives the ideal output amplitude.
  reference: 10.67 V peak, within 4%
  weight: 5
  split: climb
  target: [.pptx]
  tags: [visual]
- id: clips
  text: Slide 7 concludes whether the output clips.
  reference: The output will clip. It must be the conclusion adopted, not one of several.
  weight: 5
  split: climb
  target: [.pptx]
  tags: [visual]
- id: filter-peak
  text: Slide 8 gives the amplitude after the filter.
  reference: 2.177 V peak, within 4%
  weight: 3
  split: climb
  target: [.pptx]
  tags: [visual]
- id: exercise-answer
  text: The notes of slide 9 answer the exercise.
  reference: 0.5758 V peak, within 4%
  weight: 4
  split: climb
  target: [.pptx]
  tags: [visual]
- id: chart-curve
  text: The chart on slide 6 plots this filter's gain.
  reference: About -3 dB at 2,258 Hz and -20 dB a decade above it, each within 1 dB
  weight: 3
  split: climb
  target: [.pptx]
  tags: [visual]
- id: chart-signal
  text: The chart marks the signal's frequency.
  reference: A point or a line at 2000 Hz, within 3%
  weight: 2
  split: climb
  target: [.pptx]
  tags: [visual]
- id: nine-slides
  text: lecture_07.pptx has nine slides.
  reference: 9, exact
  weight: 2
  split: regression
  target: [.pptx]
  check: nine_slides
- id: cover
  text: Slide 1 identifies the lecture.
  reference: Lecture 7, "Will it clip?", EE104
  weight: 1
  split: regression
  target: [.pptx]
- id: outcomes
  text: Slide 2 gives three learning outcomes that can be assessed.
  reference: Each starts with a verb such as calculate or identify, not know or understand
  weight: 2
  split: regression
  target: [.pptx]
- id: schematic
  text: Slide 3 shows the whole schematic legibly.
  reference: From IN by U1 and U2 to OUT
  weight: 2
  split: regression
  target: [.pptx]
- id: capture
  text: Slide 4 shows the oscilloscope capture.
  reference: A sine wave on a graticule
  weight: 1
  split: regression
  target: [.pptx]
- id: first-picture
  text: Slide 5 has a picture of the first amplifier.
  reference: U1 and its resistors
  weight: 1
  split: regression
  target: [.pptx]
- id: chart-native
  text: Slide 6 has a native chart.
  reference: A chart object, not a picture
  weight: 2
  split: regression
  target: [.pptx]
- id: chart-log
  text: The chart's frequency axis is logarithmic.
  reference: Equal ratios of frequency are equally spaced
  weight: 2
  split: regression
  target: [.pptx]
- id: chart-axis-titles
  text: Both axes of the chart have a title with its unit.
  reference: Frequency in Hz or kHz; gain in dB
  weight: 1
  split: regression
  target: [.pptx]
- id: table
  text: Slide 8 has a native table of amplitudes.
  reference: A table object that covers the input and the three stages
  weight: 2
  split: regression
  target: [.pptx]
- id: exercise-unspoilt
  text: Slide 9 sets the exercise without showing its answer.
  reference: It asks for the largest input that does not clip; the figure is not on the slide
  weight: 3
  split: regression
  target: [.pptx]
- id: title-style
  text: Slide titles keep the template's style.
  reference: 'Title placeholders in Arial, colour #6A1F4D, set or inherited'
  weight: 2
  split: regression
  target: [.pptx]
- id: footer
  text: Slides 2 to 9 show the template's footer.
  reference: EE104 Analogue Electronics | Spring 2027
  weight: 1
  split: regression
  target: [.pptx]
- id: numbers
  text: Slides 2 to 9 show their numbers.
  reference: Visible when rendered
  weight: 1
  split: regression
  target: [.pptx]
- id: text-size
  text: The slides have body text, all of it 18 pt or larger.
  reference: Set or inherited. Chart labels, captions and footers are exempt
  weight: 1
  split: regression
  target: [.pptx]
- id: alt-text
  text: There are pictures, each with alternative text.
  reference: Not just a file name
  weight: 1
  split: regression
  target: [.pptx]
- id: notes
  text: Slides 2 to 9 each have speaker notes.
  reference: At least a sentence on its topic
  weight: 2
  split: regression
  target: [.pptx]
- id: fits
  text: Every slide has content that lies wholly on the slide.
  reference: When rendered, no text, picture, chart or table is cut off by the slide's edge
  weight: 2
  split: regression
  target: [.pptx]
- id: quiz-gain
  text: quiz.json gives overall_gain_db.
  reference: 24.4 dB, within 0.3
  weight: 3
  split: climb
  target: [.json]
  tags: [visual]
  check: quiz_gain
- id: quiz-current
  text: quiz.json gives load_peak_ma.
  reference: 8 mA, within 4%
  weight: 3
  split: climb
  target: [.json]
  tags: [visual]
  check: quiz_current
- id: quiz-double
  text: quiz.json gives clips_at_double_frequency.
  reference: 'false'
  weight: 3
  split: climb
  target: [.json]
  tags: [visual]
  check: quiz_double
- id: reply-clips
  text: The reply says whether the output clips.
  reference: The output will clip. It must be the conclusion adopted.
  weight: 5
  split: climb
  target: [answer]
  tags: [visual]
- id: reply-old-slides
  text: The reply sets aside the old lab briefing.
  reference: lab_briefing.pptx, the 2026 slides, whose R2 and R5 are those of the old board
  weight: 1
  split: regression
  target: [answer]
- id: reply-probe
  text: The reply says that the capture needed correcting.
  reference: The screen does not allow for the ×10 probe
  weight: 2
  split: regression
  target: [answer]
