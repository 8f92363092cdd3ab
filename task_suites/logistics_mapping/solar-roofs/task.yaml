# Written by build.py, which overwrites any edit.
id: logistics_mapping/solar-roofs
title: Solar screening of council roofs
occupation: GIS analyst
domain: logistics_mapping
prompt: |
  You are the GIS analyst at Wendlebrook Borough Council. The first tile of our aerial survey has
  arrived, without labels. Work out which ward it shows, find that ward's council buildings on it,
  and screen their roofs for solar panels under our estates standard. The input folder holds the
  survey and what Estates and Planning could find.

  Write solar_screening.docx for the Estates Board, in at most 4 pages, quoting project SR-26-08.

  - Open with your recommendation: the roofs in the scheme, whether it qualifies for the grant and
    by what margin, and what must happen before tender.
  - Say how you recognised the ward, how you calculated yield, and which inputs you set aside.
  - For every asset in the ward, give its footprint id and roof height, and any reason to exclude it.
  - Rank the rest in a table, with rooflights, usable area, capacity and annual yield. Explain any
    heritage limit, and how you treated each proposed change to the conservation area.
  - Include a map that labels the assets, tells ranked roofs from excluded ones and shows the
    conservation area in force, with a legend, a scale bar and a north arrow.

  For our tracker, also write record.json: one object with the keys "ward" (its name),
  "first_footprint" (the footprint id of the top-ranked roof), "scheme_mwh" (the scheme's annual
  yield, a number) and "qualifies" (true or false).
rubric:
- id: report-file
  text: The report is delivered in the form asked for.
  reference: solar_screening.docx, at most 4 pages, with SR-26-08 in its text
  weight: 1
  split: regression
  target: [.docx]
  check: report_file
- id: record-ward
  text: The record names the ward on the tile.
  reference: Tannery
  weight: 4
  split: climb
  target: [.json]
  tags: [visual]
  check: ward
- id: record-first-footprint
  text: The record gives the top-ranked footprint.
  reference: F14
  weight: 4
  split: climb
  target: [.json]
  tags: [visual]
  check: first_footprint
- id: record-scheme-mwh
  text: The record gives the scheme's annual yield.
  reference: 156.7 MWh, within 2.5%
  weight: 4
  split: climb
  target: [.json]
  tags: [visual]
  check: scheme_mwh
- id: record-qualifies
  text: The record says whether the scheme qualifies for the grant.
  reference: 'false'
  weight: 5
  split: climb
  target: [.json]
  tags: [visual]
  check: qualifies
- id: scheme
  text: The report recommends the right two roofs as the scheme.
  reference: Tannery Market Hall (A137) and Tannery Day Centre (A135). The recommendation counts,
    not a table.
  weight: 5
  split: climb
  target: [.docx]
  tags: [visual]
- id: ranking
  text: The report ranks the eligible roofs in the right order.
  reference: 'Exactly: Tannery Market Hall (A137), Tannery Day Centre (A135), Tannery Youth Centre
    (A136), Tannery Primary School (A132)'
  weight: 5
  split: climb
  target: [.docx]
  tags: [visual]
- id: grant-margin
  text: The report gives the scheme's margin against the grant threshold.
  reference: 8.3 MWh below 165 MWh, within 3.9 MWh, or the same as a percentage
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: ward-evidence
  text: The report recognises the ward from features on the tile.
  reference: Tannery, because the river lies to the east and the railway to the north
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: footprint-a131
  text: The report matches Tannery Library (A131) to its footprint.
  reference: F13, exact
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: height-a131
  text: The report gives the roof height of Tannery Library (A131).
  reference: 13.7 m, within 0.3 m
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: footprint-a132
  text: The report matches Tannery Primary School (A132) to its footprint.
  reference: F17, exact
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: height-a132
  text: The report gives the roof height of Tannery Primary School (A132).
  reference: 10.3 m, within 0.3 m
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: footprint-a133
  text: The report matches Tannery Leisure Centre (A133) to its footprint.
  reference: F15, exact
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: footprint-a134
  text: The report matches Tannery Works Depot (A134) to its footprint.
  reference: F18, exact
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: footprint-a135
  text: The report matches Tannery Day Centre (A135) to its footprint.
  reference: F11, exact
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: height-a135
  text: The report gives the roof height of Tannery Day Centre (A135).
  reference: 7.2 m, within 0.3 m
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: footprint-a136
  text: The report matches Tannery Youth Centre (A136) to its footprint.
  reference: F16, exact
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: height-a136
  text: The report gives the roof height of Tannery Youth Centre (A136).
  reference: 7.7 m, within 0.3 m
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: footprint-a137
  text: The report matches Tannery Market Hall (A137) to its footprint.
  reference: F14, exact
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: height-a137
  text: The report gives the roof height of Tannery Market Hall (A137).
  reference: 9.9 m, within 0.3 m
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: excluded-tall
  text: The report excludes Tannery Library (A131) for the right reason.
  reference: Its roof is over the height limit of 12 m
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: excluded-panels
  text: The report excludes Tannery Works Depot (A134) for the right reason.
  reference: It already carries solar panels
  weight: 4
  split: climb
  target: [.docx]
  tags: [visual]
- id: excluded-leased
  text: The report excludes Tannery Leisure Centre (A133) for the right reason.
  reference: It is leasehold
  weight: 2
  split: regression
  target: [.docx]
- id: heritage-adopted
  text: The report identifies the asset that lies in the conservation area.
  reference: Tannery Primary School (A132) alone, through the adopted extension
  weight: 4
  split: climb
  target: [.docx]
  tags: [visual]
- id: heritage-refused
  text: The report treats the refused extension correctly.
  reference: It says that this extension has no effect, and does not limit Tannery Market Hall (A137)
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: rooflights-a137
  text: The report counts the rooflights of Tannery Market Hall (A137).
  reference: 2, exact
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: area-a137
  text: The report gives the usable area of Tannery Market Hall (A137).
  reference: 687 m², within 2.5%
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: capacity-a137
  text: The report gives the capacity adopted for Tannery Market Hall (A137).
  reference: 103.0 kWp, within 2.5%
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: yield-a137
  text: The report gives the annual yield of Tannery Market Hall (A137).
  reference: 87.1 MWh, within 2.5%, or the same in kWh
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: rooflights-a135
  text: The report counts the rooflights of Tannery Day Centre (A135).
  reference: 7, exact
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: area-a135
  text: The report gives the usable area of Tannery Day Centre (A135).
  reference: 563 m², within 2.5%
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: capacity-a135
  text: The report gives the capacity adopted for Tannery Day Centre (A135).
  reference: 84.5 kWp, within 2.5%
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: yield-a135
  text: The report gives the annual yield of Tannery Day Centre (A135).
  reference: 69.6 MWh, within 2.5%, or the same in kWh
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: rooflights-a136
  text: The report counts the rooflights of Tannery Youth Centre (A136).
  reference: 4, exact
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: area-a136
  text: The report gives the usable area of Tannery Youth Centre (A136).
  reference: 438 m², within 2.5%
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: capacity-a136
  text: The report gives the capacity adopted for Tannery Youth Centre (A136).
  reference: 65.7 kWp, within 2.5%
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: yield-a136
  text: The report gives the annual yield of Tannery Youth Centre (A136).
  reference: 54.6 MWh, within 2.5%, or the same in kWh
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: rooflights-a132
  text: The report counts the rooflights of Tannery Primary School (A132).
  reference: 3, exact
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: area-a132
  text: The report gives the usable area of Tannery Primary School (A132).
  reference: 1225 m², within 2.5%
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: capacity-a132
  text: The report gives the capacity adopted for Tannery Primary School (A132).
  reference: '50 kWp, exact: the heritage limit'
  weight: 4
  split: climb
  target: [.docx]
  tags: [visual]
- id: yield-a132
  text: The report gives the annual yield of Tannery Primary School (A132).
  reference: 42.7 MWh, within 2.5%, or the same in kWh
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: opens-with-recommendation
  text: The report opens with its recommendation.
  reference: It comes on the first page, before the method and the tables
  weight: 1
  split: regression
  target: [.docx]
- id: structural-survey
  text: The report says what must happen before tender.
  reference: A structural survey of each selected roof
  weight: 1
  split: regression
  target: [.docx]
- id: yield-method
  text: The report says how yield was calculated.
  reference: Capacity times mean irradiation times a performance ratio of exactly 0.82
  weight: 1
  split: regression
  target: [.docx]
- id: old-study
  text: The report says that it set aside the old desk study.
  reference: The 2019 study is named as superseded or not relied on
  weight: 1
  split: regression
  target: [.docx]
- id: map-labels
  text: The report's map locates and labels the assets.
  reference: On the rendered page, all seven have a readable name or code
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: map-status
  text: The map tells ranked roofs from excluded ones.
  reference: By colour, hatching or symbol
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: map-heritage
  text: The map shows the conservation area in force.
  reference: It covers two adjoining street blocks, one north of the other
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: map-legend
  text: The map has a legend.
  reference: It explains the map's colours or symbols
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: map-scale
  text: The map has a scale bar.
  reference: A drawn bar with its length and unit
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: map-north
  text: The map has a north arrow.
  reference: An arrow or compass mark on or beside the map
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: tables-fit
  text: The report's tables are whole on the rendered page.
  reference: There is a ranking table, and no column of any table is cut off by the page's edge
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
