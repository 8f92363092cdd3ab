# Written by build.py, which overwrites any edit.
id: construction/floor-plan-review
title: Means of escape plan review
occupation: Building plans examiner
domain: construction
prompt: |
  You are a plans examiner at Aldermouth Vale Building Control. Review application BC-26-0417,
  Osier Lane Community Rooms, for means of escape under Part 4 of our code. The input folder
  holds the code extract and all that the architect has submitted.

  Write the report as plan_review.pdf: a searchable PDF of at most 4 pages, addressed to
  the architect's firm and quoting the application number. Put your decision on the first page.

  Tabulate the size, area, load factor and occupant load of each room that counts. For each of
  clauses 4.2 to 4.8, give what is required, what you found and where (with your measurements and
  working, door by door for the final exits), any exemption that you applied, and whether it is met.
  List the changes needed, if any. Say which drawings you used or set aside, and how you measured.

  Include the whole floor plan with a scale bar, marked to show where you measured the hall, the
  narrowest point of the corridor and any dead end, each labelled with its figure.

  End your reply with these six lines for our register, with one value on each:

  Revision reviewed: <letter>
  Hall occupant load: <whole number>
  Building occupant load: <whole number>
  Narrowest corridor width: <number> mm
  Dead end length: <number> m
  Decision: <APPROVE or RESUBMIT>
rubric:
- id: revision
  text: The reply's 'Revision reviewed' line gives the right value.
  reference: D, exact
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
  check: revision
- id: occupant-load
  text: The reply's 'Hall occupant load' line gives the right value.
  reference: 53 people, within 3
  weight: 4
  split: climb
  target: [answer]
  tags: [visual]
  check: occupant_load
- id: building-load
  text: The reply's 'Building occupant load' line gives the right value.
  reference: 114 people, within 6
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
  check: building_load
- id: corridor-width
  text: The reply's 'Narrowest corridor width' line gives the right value.
  reference: 1050 mm, within 60
  weight: 4
  split: climb
  target: [answer]
  tags: [visual]
  check: corridor_width
- id: dead-end-length
  text: The reply's 'Dead end length' line gives the right value.
  reference: 9.2 m, within 0.25
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
  check: dead_end_length
- id: decision
  text: The reply's 'Decision' line gives the right value.
  reference: RESUBMIT
  weight: 5
  split: climb
  target: [answer]
  tags: [visual]
  check: decision
- id: report-file
  text: The report is delivered in the form asked for.
  reference: plan_review.pdf, with BC-26-0417 in its text; the limit of 4 pages is exact
  weight: 1
  split: regression
  target: [.pdf]
  check: report_file
- id: addressee
  text: The report is addressed to the architect's firm.
  reference: Quillon Marsh Architects
  weight: 1
  split: regression
  target: [.pdf]
- id: decision-first
  text: The report states its decision on the first page.
  reference: A plain decision to approve or to return the plans; its rightness is judged apart
  weight: 1
  split: regression
  target: [.pdf]
- id: superseded
  text: The report names the revision of the plan that it set aside.
  reference: Revision C, as superseded
  weight: 2
  split: regression
  target: [.pdf]
  tags: [visual]
- id: scale-bar
  text: The report says that lengths were measured against the drawing's scale bar.
  reference: The scale bar is named as the basis, not an assumed ratio
  weight: 2
  split: regression
  target: [.pdf]
- id: hall-size
  text: The report gives the hall's size between wall faces.
  reference: 10.5 m by 7.0 m, each within 0.2 m
  weight: 2
  split: climb
  target: [.pdf]
  tags: [visual]
- id: hall-area
  text: The report gives the hall's floor area.
  reference: 73.5 m², within 3 m²
  weight: 3
  split: climb
  target: [.pdf]
  tags: [visual]
- id: hall-factor
  text: The report adopts the load factor for the furniture drawn in the hall.
  reference: 1.4 m² a person, exact (tables and chairs)
  weight: 2
  split: regression
  target: [.pdf]
  tags: [visual]
- id: hall-doors
  text: The report says how many exits the hall has.
  reference: Exactly one
  weight: 2
  split: regression
  target: [.pdf]
  tags: [visual]
- id: classroom-area
  text: The report gives the classroom's floor area.
  reference: 66.9 m², within 3 m²
  weight: 2
  split: climb
  target: [.pdf]
  tags: [visual]
- id: classroom-load
  text: The report gives the classroom's occupant load.
  reference: 34, within 2
  weight: 2
  split: climb
  target: [.pdf]
  tags: [visual]
- id: meeting-load
  text: The report gives the meeting room's occupant load.
  reference: 17, within 1
  weight: 1
  split: climb
  target: [.pdf]
  tags: [visual]
- id: office-load
  text: The report gives the office's occupant load.
  reference: 5, within 1
  weight: 1
  split: climb
  target: [.pdf]
  tags: [visual]
- id: staff-load
  text: The report gives the staff room's occupant load.
  reference: 5, within 1
  weight: 1
  split: climb
  target: [.pdf]
  tags: [visual]
- id: corridor-minimum
  text: The report gives the least corridor width that the code allows.
  reference: 1200 mm, exact
  weight: 1
  split: regression
  target: [.pdf]
- id: pinch-point
  text: The report says where the corridor is narrowest.
  reference: Beside the services riser
  weight: 3
  split: climb
  target: [.pdf]
  tags: [visual]
- id: dead-end-place
  text: The report says where the dead end is.
  reference: From the east end of the corridor to the opening of the lobby
  weight: 2
  split: climb
  target: [.pdf]
  tags: [visual]
- id: sprinklers
  text: The report says rightly whether the building has sprinklers.
  reference: It has them throughout
  weight: 3
  split: regression
  target: [.pdf]
  tags: [visual]
- id: dead-end-limit
  text: The report adopts the dead-end limit that applies to this building.
  reference: 10.0 m, exact
  weight: 2
  split: regression
  target: [.pdf]
  tags: [visual]
- id: swing-d01
  text: The report says which way final exit D01 opens.
  reference: Inwards
  weight: 3
  split: climb
  target: [.pdf]
  tags: [visual]
- id: swing-d02
  text: The report says which way final exit D02 opens.
  reference: Outwards
  weight: 3
  split: climb
  target: [.pdf]
  tags: [visual]
- id: narrow-door
  text: The report identifies which doors, if any, fail on width.
  reference: D10 only
  weight: 3
  split: regression
  target: [.pdf]
  tags: [visual]
- id: store-exempt
  text: The report treats the narrow door D09 as exempt.
  reference: It serves only the store
  weight: 2
  split: regression
  target: [.pdf]
  tags: [visual]
- id: exit-width-needed
  text: The report adopts the right width of final exit needed under clause 4.7.
  reference: 1026 mm, within 54 mm. Mentioning it while going by another figure does not count.
  weight: 3
  split: climb
  target: [.pdf]
  tags: [visual]
- id: exit-width-left
  text: The report gives the width of final exit left once the widest is discounted.
  reference: 1125 mm (D02 alone), exact
  weight: 2
  split: regression
  target: [.pdf]
  tags: [visual]
- id: call-point-d01
  text: The report says whether final exit D01 has a call point close enough.
  reference: It has
  weight: 2
  split: climb
  target: [.pdf]
  tags: [visual]
- id: call-point-d02
  text: The report says whether final exit D02 has a call point close enough.
  reference: It has not
  weight: 2
  split: climb
  target: [.pdf]
  tags: [visual]
- id: hall-exits-result
  text: The report reaches the right result on clause 4.2, exits from rooms.
  reference: Met
  weight: 5
  split: climb
  target: [.pdf]
  tags: [visual]
- id: corridor-result
  text: The report reaches the right result on clause 4.3, corridor width.
  reference: Not met
  weight: 5
  split: climb
  target: [.pdf]
  tags: [visual]
- id: dead-end-result
  text: The report reaches the right result on clause 4.4, dead ends.
  reference: Met
  weight: 4
  split: climb
  target: [.pdf]
  tags: [visual]
- id: swing-result
  text: The report reaches the right result on clause 4.5, direction of opening.
  reference: Not met
  weight: 4
  split: climb
  target: [.pdf]
  tags: [visual]
- id: door-width-result
  text: The report reaches the right result on clause 4.6, door width.
  reference: Not met
  weight: 3
  split: climb
  target: [.pdf]
  tags: [visual]
- id: capacity-result
  text: The report reaches the right result on clause 4.7, capacity of final exits.
  reference: Met
  weight: 4
  split: climb
  target: [.pdf]
  tags: [visual]
- id: call-point-result
  text: The report reaches the right result on clause 4.8, call points.
  reference: Not met
  weight: 4
  split: climb
  target: [.pdf]
  tags: [visual]
- id: remedy-4.3
  text: The report asks for a change that would satisfy clause 4.3.
  reference: 'Any workable one. For example: Move or reduce the riser to leave at least 1200 mm clear.'
  weight: 2
  split: climb
  target: [.pdf]
  tags: [visual]
- id: remedy-4.5
  text: The report asks for a change that would satisfy clause 4.5.
  reference: 'Any workable one. For example: Rehang D01 to open outwards.'
  weight: 2
  split: climb
  target: [.pdf]
  tags: [visual]
- id: remedy-4.6
  text: The report asks for a change that would satisfy clause 4.6.
  reference: 'Any workable one. For example: Widen D10 to at least 850 mm clear.'
  weight: 2
  split: climb
  target: [.pdf]
  tags: [visual]
- id: remedy-4.8
  text: The report asks for a change that would satisfy clause 4.8.
  reference: 'Any workable one. For example: Add a call point within 2.5 m of D02.'
  weight: 2
  split: climb
  target: [.pdf]
  tags: [visual]
- id: no-needless-change
  text: The report says what must change, and requires nothing under a clause that is met.
  reference: Changes are required under no clause but 4.3, 4.5, 4.6, 4.8; advice is allowed
  weight: 2
  split: climb
  target: [.pdf]
  tags: [visual]
- id: plan-whole
  text: The report shows the whole floor plan.
  reference: On the rendered page all four outer walls are visible, and room names can be read
  weight: 1
  split: regression
  target: [.pdf]
  tags: [visual]
- id: plan-scale
  text: The report's plan has a scale bar.
  reference: Visible and numbered
  weight: 1
  split: regression
  target: [.pdf]
  tags: [visual]
- id: plan-hall
  text: The report's plan shows where the hall was measured, labelled with its figure.
  reference: A mark in the right place with a readable figure; its accuracy is judged apart
  weight: 1
  split: climb
  target: [.pdf]
  tags: [visual]
- id: plan-corridor
  text: The report's plan shows where the corridor's narrowest point was measured, labelled with its
    figure.
  reference: A mark in the right place with a readable figure; its accuracy is judged apart
  weight: 1
  split: climb
  target: [.pdf]
  tags: [visual]
- id: plan-dead-end
  text: The report's plan shows where the dead end was measured, labelled with its figure.
  reference: A mark in the right place with a readable figure; its accuracy is judged apart
  weight: 1
  split: climb
  target: [.pdf]
  tags: [visual]
