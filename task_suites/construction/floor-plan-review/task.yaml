# Written by build.py, which overwrites any edit.
id: construction/floor-plan-review
title: Means of escape plan review
occupation: Building plans examiner
domain: construction
prompt: |
  You are a plans examiner at Aldermouth Vale Building Control. Review application BC-26-0417,
  Osier Lane Community Rooms, for means of escape under Part 4 of our code. The input folder
  holds the code extract and all that the architect has submitted.

  Write the report that goes to the architect as plan_review.pdf: a searchable PDF of at most
  3 pages that quotes the application number.

  For each of clauses 4.2 to 4.6, give what is required, what you found (with your measurements and
  working) and whether it is met. Say how you measured, state your decision and any changes needed,
  and include a plan marked up to show where you measured.

  End your reply with these four lines for our register, with one value on each:

  Revision reviewed: <letter>
  Hall occupant load: <whole number>
  Narrowest corridor width: <number> mm
  Decision: <APPROVE or RESUBMIT>
rubric:
- id: report-file
  text: The report is delivered in the form asked for.
  reference: plan_review.pdf, at most 3 pages, with BC-26-0417 in its text
  weight: 1
  split: regression
  target: [.pdf]
  check: report_file
- id: revision
  text: The reply's 'Revision reviewed' line names the current revision.
  reference: D, not the superseded C
  weight: 2
  split: regression
  target: [answer]
  tags: [visual]
  check: revision
- id: occupant-load
  text: The reply's 'Hall occupant load' line gives the hall's occupant load.
  reference: 66, within 3
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
  check: occupant_load
- id: corridor-width
  text: The reply's 'Narrowest corridor width' line gives the width beside the riser.
  reference: 1050 mm, within 60 mm
  weight: 4
  split: climb
  target: [answer]
  tags: [visual]
  check: corridor_width
- id: decision
  text: The reply's 'Decision' line gives the right decision.
  reference: RESUBMIT
  weight: 5
  split: regression
  target: [answer]
  check: decision
- id: hall-area
  text: The report gives the hall's floor area.
  reference: 91.7 m², within 3 m²
  weight: 2
  split: climb
  target: [.pdf]
  tags: [visual]
- id: dead-end-length
  text: The report gives the length of the dead end at the east of the corridor.
  reference: 9.2 m, within 0.25 m
  weight: 3
  split: climb
  target: [.pdf]
  tags: [visual]
- id: dead-end-limit
  text: The report adopts the dead-end limit that applies to this building.
  reference: 10.0 m exactly, as it has sprinklers
  weight: 2
  split: regression
  target: [.pdf]
  tags: [visual]
- id: hall-exits
  text: The report reaches the right result on clause 4.2, exits from rooms.
  reference: 'Not met: the hall''s one door may serve up to 60 people'
  weight: 4
  split: climb
  target: [.pdf]
  tags: [visual]
- id: corridor-result
  text: The report reaches the right result on clause 4.3, corridor width.
  reference: Not met, against a minimum of 1200 mm
  weight: 4
  split: climb
  target: [.pdf]
  tags: [visual]
- id: dead-end-result
  text: The report reaches the right result on clause 4.4, dead ends.
  reference: Met, against a maximum of 10.0 m
  weight: 4
  split: climb
  target: [.pdf]
  tags: [visual]
- id: exit-swing
  text: The report identifies which final exits, if any, open inwards (clause 4.5).
  reference: D01 only
  weight: 4
  split: climb
  target: [.pdf]
  tags: [visual]
- id: door-width
  text: The report identifies which doors, if any, fail the 850 mm minimum (clause 4.6).
  reference: None. The store's door, D09, is exempt and must not be failed.
  weight: 3
  split: regression
  target: [.pdf]
  tags: [visual]
- id: changes-needed
  text: The report tells the architect correctly what must change, if anything.
  reference: 'A workable remedy for each failed clause, such as these. 4.2: Give the hall a second
    exit remote from D03, or reduce its area. 4.3: Move or reduce the riser to leave at least 1200
    mm clear. 4.5: Rehang D01 to open outwards.'
  weight: 2
  split: climb
  target: [.pdf]
- id: scale-bar
  text: The report says that lengths were measured against the drawing's scale bar.
  reference: The scale bar is named as the basis, not an assumed ratio such as 1:100
  weight: 1
  split: regression
  target: [.pdf]
- id: marked-up-plan
  text: The report includes a legible floor plan marked to show where it was measured.
  reference: On the rendered page, readable marks locate the corridor's narrowest point and the dead
    end
  weight: 2
  split: climb
  target: [.pdf]
  tags: [visual]
