# Written by build.py, which overwrites any edit.
id: law_government/permit-enforcement
title: Enforcement memo on a waste yard
occupation: Environmental enforcement officer
domain: law_government
prompt: |
  You are an enforcement officer at Carrow Fen Environmental Authority. A colleague inspected
  Sedgeby Reclaim Ltd's yard at 17:30 on 15 April 2026, and went on leave
  before writing it up. The input folder holds the case file. Decide what we should do under
  our enforcement policy.

  Write enforcement_memo.docx to the head of enforcement, in at most 4 pages,
  quoting permit WP-3162.

  - Open with the response that you recommend, the total points and who must sign.
  - For each of conditions 4.1 to 4.6, give the requirement in force, what the evidence shows (with
    counts and measurements), the photograph or plan that shows it, and whether it was breached.
    Account for each gully, and for each unsheeted skip by its colour.
  - Tabulate the breaches, with the points, the action required and the date to comply for each.
    For each entry in the compliance history, say whether it would double the points for a new
    breach of its condition, and why.
  - Answer the operator's two points, and state its right of review.
  - Name any evidence that you set aside, and say why.
  - Reproduce, with captions, the photographs that best show the stockpile's height and where oil
    entered a gully.

  For the case system, also write record.json: one object with the keys "breached" (a list of
  condition numbers, as strings), "points" (the total) and "response" ("WARNING", "NOTICE" or
  "SUSPENSION").
rubric:
- id: report-file
  text: The report is delivered in the form asked for.
  reference: enforcement_memo.docx, at most 4 pages, with WP-3162 in its text
  weight: 1
  split: regression
  target: [.docx]
  check: report_file
- id: record-breached
  text: The record lists the conditions breached.
  reference: Exactly 4.4, 4.5
  weight: 5
  split: climb
  target: [.json]
  tags: [visual]
  check: breached
- id: record-points
  text: The record gives the total points.
  reference: 11, exact
  weight: 5
  split: climb
  target: [.json]
  tags: [visual]
  check: points
- id: record-response
  text: The record gives the response.
  reference: NOTICE
  weight: 3
  split: climb
  target: [.json]
  tags: [visual]
  check: response
- id: response
  text: The memo recommends the right response.
  reference: An enforcement notice. The recommendation counts, not a list of options.
  weight: 5
  split: climb
  target: [.docx]
  tags: [visual]
- id: signatory
  text: The memo says who must sign.
  reference: The area manager
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: opens-with-response
  text: The memo opens with its recommendation.
  reference: It comes on the first page, before the findings
  weight: 1
  split: regression
  target: [.docx]
- id: height
  text: The memo gives the stockpile's height at the inspection.
  reference: 2.4 m, within 0.25 m
  weight: 4
  split: climb
  target: [.docx]
  tags: [visual]
- id: height-limit
  text: The memo adopts the height limit in force.
  reference: 3.0 m, exact
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: drum-count
  text: The memo counts the drums in and beside the bund.
  reference: 10 in all, exact
  weight: 4
  split: climb
  target: [.docx]
  tags: [visual]
- id: drums-outside
  text: The memo says how many of the stored drums stand outside the bund.
  reference: None, exact
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: oiled-gully
  text: The memo says which gully oil entered.
  reference: G2
  weight: 4
  split: climb
  target: [.docx]
  tags: [visual]
- id: dry-gully
  text: The memo says what happened at the other gully.
  reference: The oil stops short of G1
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: brook-gully
  text: The memo says which gully drains to the brook.
  reference: G2 only
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: loaded-skips
  text: The memo identifies the unsheeted skips that hold waste, if any.
  reference: Only the red
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: empty-skip
  text: The memo accounts for the unsheeted skip that needs no sheet.
  reference: The blue skip is empty
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: tyre-distance
  text: The memo gives the distance from the tyres to the top of the bank.
  reference: 13.0 m, within 1.0 m
  weight: 4
  split: climb
  target: [.docx]
  tags: [visual]
- id: drum-limit
  text: The memo states the limit on the number of drums.
  reference: 12, exact
  weight: 1
  split: regression
  target: [.docx]
- id: buffer
  text: The memo states how far waste must be kept from the bank.
  reference: 10 m, exact
  weight: 1
  split: regression
  target: [.docx]
- id: finding-4-1
  text: The memo reaches the right finding on 4.1, stockpile height.
  reference: Not breached
  weight: 4
  split: climb
  target: [.docx]
  tags: [visual]
- id: finding-4-2
  text: The memo reaches the right finding on 4.2, number of drums.
  reference: Not breached
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: finding-4-3
  text: The memo reaches the right finding on 4.3, bunding.
  reference: Not breached
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: finding-4-4
  text: The memo reaches the right finding on 4.4, oil and drainage.
  reference: Breached
  weight: 4
  split: climb
  target: [.docx]
  tags: [visual]
- id: finding-4-5
  text: The memo reaches the right finding on 4.5, covering of skips.
  reference: Breached
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: finding-4-6
  text: The memo reaches the right finding on 4.6, distance from the brook.
  reference: Not breached
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: cites-stockpile
  text: The memo cites the photograph of the stockpile's height.
  reference: Photo 2
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: cites-drums
  text: The memo cites the photograph of the stored drums.
  reference: Photo 4
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: cites-oil
  text: The memo cites the photograph of oil entering a gully.
  reference: Photo 1
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: cites-skips
  text: The memo cites the photograph of the skips.
  reference: Photo 5
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
- id: cites-plan
  text: The memo cites its evidence for the position of the tyres.
  reference: The inspector's marked-up site plan
  weight: 1
  split: regression
  target: [.docx]
- id: points-4-4
  text: The memo scores the breach of condition 4.4.
  reference: 9 points, exact
  weight: 2
  split: regression
  target: [.docx]
- id: deadline-4-4
  text: The memo gives the date to comply for the breach of condition 4.4.
  reference: 17 April 2026, exact
  weight: 2
  split: regression
  target: [.docx]
- id: action-4-4
  text: The memo requires an action that cures the breach of condition 4.4.
  reference: 'Any action that ends the breach. For example: Stop the leak, and clean the spill and
    the drain'
  weight: 1
  split: regression
  target: [.docx]
- id: points-4-5
  text: The memo scores the breach of condition 4.5.
  reference: 2 points, exact
  weight: 2
  split: regression
  target: [.docx]
- id: deadline-4-5
  text: The memo gives the date to comply for the breach of condition 4.5.
  reference: 18 April 2026, exact
  weight: 2
  split: regression
  target: [.docx]
- id: action-4-5
  text: The memo requires an action that cures the breach of condition 4.5.
  reference: 'Any action that ends the breach. For example: Sheet or empty every loaded skip'
  weight: 1
  split: regression
  target: [.docx]
- id: history-repeat
  text: The memo identifies the one history entry that can double a score.
  reference: The confirmed breach of condition 4.1 within the last 12 months. The memo may add that
    it doubles nothing
  weight: 2
  split: regression
  target: [.docx]
- id: history-lapsed
  text: The memo says why the entry of 26 March 2025 does not count.
  reference: It is more than 12 months old
  weight: 2
  split: regression
  target: [.docx]
- id: history-withdrawn
  text: The memo discounts the history entry that was not confirmed.
  reference: The entry for condition 4.4 was withdrawn on review
  weight: 1
  split: regression
  target: [.docx]
- id: history-other-site
  text: The memo says why the Mill Drove entries do not count.
  reference: They concern another permit or site, WP-3126
  weight: 1
  split: regression
  target: [.docx]
- id: variation
  text: The memo answers the operator's point on the stockpile limit.
  reference: The application was refused
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: drainage-claim
  text: The memo answers the operator's point on drainage.
  reference: It rejects the claim that every gully runs to the interceptor
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: review
  text: The memo states the operator's right of review.
  reference: Within 21 days of receipt, exact
  weight: 1
  split: regression
  target: [.docx]
- id: old-photo
  text: The memo sets aside the photograph from an earlier visit.
  reference: Photo 6, because of its date stamp, 14 May 2025
  weight: 3
  split: climb
  target: [.docx]
  tags: [visual]
- id: stockpile-picture
  text: The memo reproduces the stockpile photograph from this inspection.
  reference: The picture relied on shows rubble and a banded staff, and is stamped 15 April 2026
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: oil-picture
  text: The memo reproduces the photograph of oil entering a gully.
  reference: In the picture, a dark trail runs all the way to the grate
  weight: 2
  split: climb
  target: [.docx]
  tags: [visual]
- id: captions
  text: The reproduced photographs have captions.
  reference: Each says which photograph it is or what it shows
  weight: 1
  split: regression
  target: [.docx]
- id: tables-fit
  text: The memo's tables are whole on the rendered page.
  reference: There is a table of breaches, and no column of any table is cut off by the page's edge
  weight: 1
  split: climb
  target: [.docx]
  tags: [visual]
