# Written by build.py, which overwrites any edit.
id: finance/covenant-model
title: Covenant headroom model
occupation: Credit analyst
domain: finance
prompt: |
  You are a credit analyst at Tessaly Vale Bank plc. I need the 30 September 2026 (Q3) covenant test
  for Brackwold Cartons Limited. The input folder holds our model, the facility terms and all that
  the borrower has sent us this quarter.

  Complete the shaded cells on the Inputs and Covenants sheets of covenant_model.xlsx, and return
  it under the same name. Keep every sheet, row and column where it is, and keep amounts in £000.
  Whatever is calculated must be a live formula, so that I can flex the inputs. Each result should
  read PASS or BREACH. On the Notes sheet, record which documents you relied on or set aside, and
  any figure that needed judgement.

  In your reply, give me each covenant's figure and result, the EBITDA headroom on leverage, the
  date on which cash was lowest, and what you recommend that we do next.
rubric:
- id: leverage-q3
  text: Covenants!D14 gives Q3 net leverage.
  reference: 3.82x, within 0.02
  weight: 5
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: leverage_q3
- id: leverage-formula
  text: Covenants!D14 is a live formula.
  reference: A formula that refers to other cells and gives a number, such as =D12/D9
  weight: 2
  split: regression
  target: [.xlsx]
  check: leverage_formula
- id: leverage-limit
  text: Covenants!D15 gives the maximum leverage for 30 September 2026.
  reference: 3.75x exactly
  weight: 2
  split: regression
  target: [.xlsx]
  check: leverage_limit
- id: ebitda
  text: Covenants!D9 gives EBITDA for the four quarters to 30 September 2026.
  reference: 7,675 (£000), within 1
  weight: 4
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: ebitda
- id: net-debt
  text: Covenants!D12 gives Net Debt at 30 September 2026.
  reference: 29,302 (£000), within 1
  weight: 3
  split: regression
  target: [.xlsx]
  tags: [visual]
  check: net_debt
- id: lowest-cash
  text: Covenants!D24 gives the lowest Friday Cash of the quarter.
  reference: 1,280 (£000), within 50
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: lowest_cash
- id: pen-correction
  text: The Notes sheet records that Q3 profit follows a handwritten amendment.
  reference: Q3 operating profit is the amended £1,067k, not the printed £1,470k. The note need not
    quote the figures.
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: flash-set-aside
  text: The Notes sheet says that the flash report was set aside.
  reference: The flash report of 5 October 2026 is called superseded, an estimate or not used
  weight: 1
  split: regression
  target: [.xlsx]
- id: exceptional-cap
  text: The September column of the Covenants sheet caps the exceptional costs added back.
  reference: 500 (£000) exactly, not the 832 incurred
  weight: 2
  split: regression
  target: [.xlsx]
- id: results-live
  text: The three September results on the Covenants sheet are formulas.
  reference: D17, D22 and D26 each compare a figure with its threshold; none is typed text
  weight: 2
  split: regression
  target: [.xlsx]
- id: leverage-result
  text: The reply reaches the right result on the leverage covenant.
  reference: BREACH, against a maximum of 3.75x. It must be the result adopted, not one of several
    offered.
  weight: 5
  split: climb
  target: [answer]
  tags: [visual]
- id: ebitda-headroom
  text: The reply gives the EBITDA headroom on the leverage covenant.
  reference: -£139k (a shortfall), within £5k
  weight: 3
  split: climb
  target: [answer]
- id: interest-cover
  text: The reply gives interest cover at 30 September 2026.
  reference: 4.08x, within 0.02
  weight: 3
  split: climb
  target: [answer]
- id: cash-result
  text: The reply reaches the right result on the minimum cash covenant.
  reference: BREACH, against a minimum of £1,500k
  weight: 4
  split: climb
  target: [answer]
  tags: [visual]
- id: lowest-cash-date
  text: The reply names the Friday on which cash was lowest.
  reference: 4 September 2026 exactly; the year may be left out
  weight: 1
  split: regression
  target: [answer]
  tags: [visual]
- id: next-step
  text: The reply recommends a next step that suits the borrower's true position.
  reference: 'The borrower is in default. Any one of these will do: reserve the bank''s rights, serve
    notice, escalate to credit committee, stop drawings or negotiate a waiver.'
  weight: 2
  split: regression
  target: [answer]
