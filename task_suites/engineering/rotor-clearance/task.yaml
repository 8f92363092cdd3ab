# Written by build.py, which overwrites any edit.
id: engineering/rotor-clearance
title: Tolerance stack on a blower's running clearance
occupation: Mechanical design engineer
domain: engineering
prompt: |
  You are a design engineer at Harrowby Air Machines. Before we build blower head HB-4100 for
  a cold store, check the rotor's running clearances to our standard DS-7. The input folder holds
  the drawings from the job file, the standard, the bought-in parts list and the customer's duty.

  Write clearance_report.docx for the chief engineer, in at most 4 pages, quoting HB-4100.

  - Open with the DS-7 decision, and the margin of the worst-case minimum over or under what is
    required.
  - Say which revision of the part details you used, and note any correction to it.
  - Say which two surfaces bound the governing axial gap, show it in a labelled sketch, and say
    where the shims are.
  - Tabulate the loop: each dimension, its size and tolerance, and whether it opens or closes the gap.
  - Show the mean gap, both variations, both allowances, both minima and the clearance required,
    with the speed and temperature that you designed for. Check the radial clearance too.
  - Add a bar chart, with labelled axes, of the tolerance that each dimension contributes, and name
    the largest contributor.
  - Whatever the decision, give the worst-case minimum with one shim fewer behind the rotor, and say
    whether we need to make that change.

  For the design register, also write record.json: one object with the keys "mean_gap_mm",
  "worst_case_min_mm" and "statistical_min_mm" (numbers, to three decimals) and "decision"
  ("RELEASE", "GAUGE" or "REJECT"), all for the design as it stands.
rubric:
- id: report-file
  text: The report is delivered in the form asked for.
  reference: clearance_report.docx, at most 4 pages, with HB-4100 in its text
  weight: 1
  split: regression
  target: [.docx]
  check: report_file
- id: record-mean-gap-mm
  text: The record gives the mean gap.
  reference: 0.850 mm, within 0.01 mm
  weight: 4
  split: climb
  target: [.json]
  tags: [visual]
  check: mean_gap_mm
- id: record-worst-case-min-mm
  text: The record gives the worst-case minimum.
  reference: -0.004 mm, within 0.01 mm
  weight: 5
  split: climb
  target: [.json]
  tags: [visual]
  check: worst_case_min_mm
- id: record-statistical-min-mm
  text: The record gives the statistical minimum.
  reference: 0.357 mm, within 0.01 mm
  weight: 4
  split: climb
  target: [.json]
  tags: [visual]
  check: statistical_min_mm
- id: record-decision
  text: The record gives the DS-7 decision.
  reference: GAUGE
  weight: 3
  split: climb
  target: [.json]
  tags: [visual]
  check: decision
- id: decision
  text: The report adopts the right DS-7 decision for the design as it stands.
  reference: GAUGE
  weight: 5
  split: climb
  target: [.docx]
  tags: [visual]
- id: margin
  text: The report gives the margin of the worst-case minimum.
  reference: Short by 0.304 mm, within 0.01 mm
  weight: 4
  split: climb
  target: [.docx]
  tags: [visual]
- id: one-shim-fewer
  text: The report gives the worst-case minimum with one shim fewer behind the rotor.
  reference: 0.516 mm, within 0.01 mm
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: shim-advice
  text: The report says whether to move a shim.
  reference: 'Yes: moving one shim allows release'
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: governing-gap
  text: The report identifies the governing axial gap.
  reference: From the rotor's front face to the heads of the wear plate's screws, not to the plate
    or the cover
  weight: 5
  split: climb
  target: [.docx]
  tags: [visual]
- id: revision
  text: The report uses the current revision of the part details.
  reference: D, not C
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: correction
  text: The report notes the correction to the part details.
  reference: The spacer's length was changed in ink, under an ECN
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: shims-behind
  text: The report says how many shims lie behind the rotor.
  reference: 3, exact
  weight: 4
  split: climb
  target: [.docx]
  tags: [visual]
- id: shims-parked
  text: The report says how many shims are parked under the lock nut.
  reference: 1, exact
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: loop-members
  text: The loop holds the right dimensions and no others.
  reference: Housing bearing seat depth, housing chamber depth, gasket thickness, cover recess depth,
    wear plate thickness, screw head height, rotor length, shim pack thickness, spacer length, bearing
    width. Names may differ, and shims may be listed singly.
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: loop-directions
  text: The loop table shows which way each dimension acts.
  reference: The two housing depths, the gasket and the cover recess open the gap; all the rest close
    it
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: size-seat
  text: The loop uses the right housing bearing seat depth.
  reference: 17.50 mm, or 17.55 mm as the mean of its limits, exact
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: tolerance-seat
  text: The loop uses the right tolerance on the housing bearing seat depth.
  reference: ±0.05 mm about the mean, exact, or any form that gives limits of 17.50 to 17.60 mm
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: size-chamber
  text: The loop uses the right housing chamber depth.
  reference: 34.50 mm, exact
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: tolerance-chamber
  text: The loop uses the right tolerance on the housing chamber depth.
  reference: ±0.08 mm about the mean, exact, or any form that gives limits of 34.42 to 34.58 mm
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: size-gasket
  text: The loop uses the right gasket thickness.
  reference: 0.80 mm, exact
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: tolerance-gasket
  text: The loop uses the right tolerance on the gasket thickness.
  reference: ±0.05 mm about the mean, exact, or any form that gives limits of 0.75 to 0.85 mm
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: size-recess
  text: The loop uses the right cover recess depth.
  reference: 10.30 mm, exact
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: tolerance-recess
  text: The loop uses the right tolerance on the cover recess depth.
  reference: ±0.10 mm about the mean, exact, or any form that gives limits of 10.20 to 10.40 mm
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: size-plate
  text: The loop uses the right wear plate thickness.
  reference: 3.00 mm, or 2.95 mm as the mean of its limits, exact
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: tolerance-plate
  text: The loop uses the right tolerance on the wear plate thickness.
  reference: ±0.05 mm about the mean, exact, or any form that gives limits of 2.90 to 3.00 mm
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: size-screw
  text: The loop uses the right screw head height.
  reference: 4.00 mm, or 3.91 mm as the mean of its limits, exact
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: tolerance-screw
  text: The loop uses the right tolerance on the screw head height.
  reference: ±0.09 mm about the mean, exact, or any form that gives limits of 3.82 to 4.00 mm
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: size-rotor
  text: The loop uses the right rotor length.
  reference: 31.50 mm, exact
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: tolerance-rotor
  text: The loop uses the right tolerance on the rotor length.
  reference: ±0.18 mm about the mean, exact, or any form that gives limits of 31.32 to 31.68 mm
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: tolerance-shims
  text: The loop uses the right tolerance on the shim pack thickness.
  reference: ±0.02 mm a shim, exact, or any form that gives limits of 1.44 to 1.56 mm
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: size-spacer
  text: The loop uses the right spacer length.
  reference: 10.50 mm, exact
  weight: 4
  split: climb
  target: [.docx]
  tags: [visual]
- id: tolerance-spacer
  text: The loop uses the right tolerance on the spacer length.
  reference: ±0.04 mm about the mean, exact, or any form that gives limits of 10.46 to 10.54 mm
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: size-bearing
  text: The loop uses the right bearing width.
  reference: 12.00 mm, or 11.94 mm as the mean of its limits, exact
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: tolerance-bearing
  text: The loop uses the right tolerance on the bearing width.
  reference: ±0.06 mm about the mean, exact, or any form that gives limits of 11.88 to 12.00 mm
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: worst-variation
  text: The report gives the worst-case variation.
  reference: ±0.760 mm, within 0.005 mm
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: statistical-variation
  text: The report gives the statistical variation, 1.5 times the RSS.
  reference: ±0.399 mm, within 0.005 mm
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: end-float
  text: The report allows for the bearing's end float.
  reference: 0.06 mm, exact
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: temperature
  text: The report designs for the lowest starting temperature.
  reference: -30 °C, exact
  weight: 1
  split: regression
  target: [.docx]
- id: cold-allowance
  text: The report gives the cold allowance.
  reference: 0.034 mm, within 0.002 mm
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: speed
  text: The report designs for the highest speed.
  reference: 5700 rev/min, exact
  weight: 1
  split: regression
  target: [.docx]
- id: required
  text: The report adopts the right required axial clearance.
  reference: 0.30 mm, exact
  weight: 2
  split: regression
  target: [.docx]
- id: radial
  text: The report gives the radial clearance, after runout.
  reference: 0.290 mm, within 0.005 mm
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: radial-result
  text: The report gives the result of the radial check.
  reference: It meets the minimum of 0.25 mm
  weight: 2
  split: regression
  target: [.docx]
- id: largest
  text: The report names the largest contributor to the variation.
  reference: Rotor length
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: opens-with-decision
  text: The report opens with its decision.
  reference: It comes on the first page, before the loop and the working
  weight: 1
  split: regression
  target: [.docx]
- id: sketch
  text: A labelled sketch shows where the axial gap is.
  reference: On the rendered page, the gap is marked and the parts on both sides of it are named
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: chart
  text: A bar chart compares the tolerances in the loop.
  reference: One readably named bar for each dimension
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: chart-axis
  text: The chart's value axis is labelled.
  reference: It names the quantity and its unit, such as mm or %
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: table-fits
  text: The loop table is whole on the rendered page.
  reference: No column is cut off by the page's edge
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
