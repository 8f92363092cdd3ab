# Written by build.py, which overwrites any edit.
id: finance/covenant-model
title: Covenant headroom model
occupation: Credit analyst
domain: finance
prompt: |
  You are a credit analyst at Tessaly Vale Bank plc. I need the 30 September 2026 (Q3) covenant test
  for Brackwold Cartons Limited. The input folder holds our model, the facility terms and this
  quarter's papers from the borrower's file.

  Complete the shaded cells on the Inputs and Covenants sheets of covenant_model.xlsx, and return
  it under the same name. Keep every sheet, row and column where it is, leave the earlier quarters
  alone, and follow June's units, signs and number formats. Whatever is calculated must be a live,
  unrounded formula, so that I can flex the inputs. Each result should read PASS or BREACH.

  On the Notes sheet, record which documents you relied on or set aside and where you found the
  lowest cash. Give your reason for each figure, limit or alteration that you accepted, rejected,
  capped or left out. I will print it, so every note must be readable in full.

  Add a sheet named Sensitivity, with a table of leverage and its result if EBITDA were 0%, 5%, 10%,
  15% and 20% lower and Net Debt unchanged. Under it put an Excel line chart of those figures
  against the covenant limit, with a title, axis titles and a legend.

  Open your reply with whether the borrower complies. Then give each covenant's result, the leverage
  figure, the date on which cash was lowest, any alteration to the accounts that swings a result,
  whether there is an Event of Default, and what you recommend that we do next. Keep the whole reply
  to 300 words or fewer.
rubric:
- id: operating-profit
  text: Inputs!F5 gives Q3 operating profit.
  reference: 1,259 (£000), within 1
  weight: 4
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: operating_profit
- id: depreciation
  text: Inputs!F6 gives Q3 depreciation.
  reference: 574 (£000), within 1
  weight: 1
  split: regression
  target: [.xlsx]
  tags: [visual]
  check: depreciation
- id: exceptional
  text: Inputs!F7 gives Q3 exceptional costs.
  reference: 411 (£000), within 1
  weight: 1
  split: regression
  target: [.xlsx]
  tags: [visual]
  check: exceptional
- id: term-loan
  text: Inputs!F12 gives the term loan.
  reference: 24,000 (£000), within 1
  weight: 1
  split: regression
  target: [.xlsx]
  tags: [visual]
  check: term_loan
- id: revolver
  text: Inputs!F13 gives the drawn revolving facility.
  reference: 6,123 (£000), within 1
  weight: 4
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: revolver
- id: leases
  text: Inputs!F14 gives lease liabilities.
  reference: 2,359 (£000), within 1
  weight: 1
  split: regression
  target: [.xlsx]
  tags: [visual]
  check: leases
- id: add-back
  text: Covenants!D7 gives the exceptional costs added back.
  reference: 750 (£000), within 1
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: add_back
- id: gains
  text: Covenants!D8 gives the gains deducted.
  reference: 287 (£000), within 1
  weight: 1
  split: regression
  target: [.xlsx]
  tags: [visual]
  check: gains
- id: ebitda
  text: Covenants!D9 gives EBITDA for the four quarters.
  reference: 8,210 (£000), within 1
  weight: 4
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: ebitda
- id: borrowings
  text: Covenants!D10 gives Borrowings.
  reference: 32,482 (£000), within 1
  weight: 2
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: borrowings
- id: cash
  text: Covenants!D11 gives Cash, without the escrow deposit.
  reference: 2,356 (£000), within 1
  weight: 2
  split: regression
  target: [.xlsx]
  tags: [visual]
  check: cash
- id: net-debt
  text: Covenants!D12 gives Net Debt.
  reference: 30,126 (£000), within 1
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: net_debt
- id: finance-charges
  text: Covenants!D19 gives Finance Charges.
  reference: 1,765 (£000), within 1
  weight: 2
  split: regression
  target: [.xlsx]
  tags: [visual]
  check: finance_charges
- id: leverage-q3
  text: Covenants!D14 gives Q3 net leverage.
  reference: 3.67x, within 0.02
  weight: 5
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: leverage_q3
- id: leverage-limit
  text: Covenants!D15 gives the maximum leverage in force.
  reference: 3.75x, exact
  weight: 4
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: leverage_limit
- id: ebitda-headroom
  text: Covenants!D16 gives the EBITDA headroom.
  reference: 176 (£000), within 10
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: ebitda_headroom
- id: interest-cover
  text: Covenants!D20 gives interest cover.
  reference: 4.65x, within 0.02
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: interest_cover
- id: lowest-cash
  text: Covenants!D24 gives the lowest Friday Cash.
  reference: 1,640 (£000), within 50
  weight: 4
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: lowest_cash
- id: debt-headroom
  text: Covenants!D28 gives the Net Debt headroom.
  reference: 662 (£000), within 10
  weight: 2
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: debt_headroom
- id: margin
  text: Covenants!D29 gives next quarter's margin.
  reference: 2.85%, exact
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: margin
- id: workings-live
  text: September's EBITDA and Net Debt are built up by live formulas.
  reference: Each of Covenants!D5 to D12 is a formula that refers to other cells
  weight: 3
  split: regression
  target: [.xlsx]
  check: workings_live
- id: ratios-live
  text: September's ratios and headrooms are live formulas.
  reference: Covenants!D14, D16, D20 and D28 each refer to other cells
  weight: 2
  split: regression
  target: [.xlsx]
  check: ratios_live
- id: results-live
  text: September's three results are formulas that give PASS or BREACH.
  reference: Covenants!D17, D22 and D26 each refer to other cells, and give one of the two words
  weight: 2
  split: regression
  target: [.xlsx]
  check: results_live
- id: number-formats
  text: The September column of the Covenants sheet is filled in and formatted like June's.
  reference: 'Whole amounts with thousands separators, ratios to two decimals, the margin as a percentage,
    and no error values or ####'
  weight: 1
  split: regression
  target: [.xlsx]
- id: note-stock
  text: The Notes sheet accepts the handwritten stock amendment to Q3 profit.
  reference: It counts because the Finance Director (R.T.) initialled it
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: note-revolver
  text: The Notes sheet rejects the handwritten alteration to the revolving facility.
  reference: It does not count because its initials (D.W.) are not the Finance Director's
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: note-cap-request
  text: The Notes sheet records the bank's reply on the cap on exceptional costs.
  reference: The bank agreed to the request to raise it
  weight: 2
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: note-limit-request
  text: The Notes sheet records the bank's reply on the leverage limit.
  reference: The bank declined the request to keep it at June's level
  weight: 2
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: note-shareholder-loan
  text: The Notes sheet says why the shareholder loan is left out of Borrowings.
  reference: It is subordinated to the bank
  weight: 2
  split: regression
  target: [.xlsx]
- id: note-escrow
  text: The Notes sheet says why the deposit account is left out of Cash.
  reference: It is in escrow, so cannot be withdrawn on demand
  weight: 2
  split: regression
  target: [.xlsx]
- id: note-chart-line
  text: The Notes sheet says which line of the treasury chart gave the lowest cash.
  reference: Current accounts only, not all accounts
  weight: 1
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: note-flash
  text: The Notes sheet says that the flash report was set aside.
  reference: The flash report is called superseded, an estimate or not used
  weight: 1
  split: regression
  target: [.xlsx]
- id: notes-readable
  text: Every September note can be read in full on the rendered Notes sheet.
  reference: There are September notes, and none is cut off by its row, its column or the page
  weight: 1
  split: regression
  target: [.xlsx]
  tags: [visual]
- id: sensitivity-values
  text: The Sensitivity table gives leverage at each fall in EBITDA.
  reference: 3.67x at 0%, 3.86x at 5%, 4.08x at 10%, 4.32x at 15%, 4.59x at 20%; each within 0.02
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: sensitivity-results
  text: The Sensitivity table shows where the leverage covenant is breached.
  reference: PASS with no fall, and BREACH from a fall of exactly 5% onwards
  weight: 2
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: sensitivity-live
  text: The leverage figures of the Sensitivity table are live formulas.
  reference: They lead back to the model's EBITDA and Net Debt; none is typed
  weight: 2
  split: regression
  target: [.xlsx]
- id: chart-native
  text: The Sensitivity sheet has an Excel line chart of leverage against the fall in EBITDA.
  reference: A chart object that draws on the table's cells, not a pasted picture
  weight: 2
  split: regression
  target: [.xlsx]
- id: chart-limit
  text: The chart shows the covenant limit.
  reference: A level line of its own, at the limit that the workbook uses
  weight: 2
  split: regression
  target: [.xlsx]
  tags: [visual]
- id: chart-title
  text: The chart has a title.
  reference: It says what is plotted
  weight: 1
  split: regression
  target: [.xlsx]
- id: chart-axis-titles
  text: Both of the chart's axes have titles.
  reference: One names the fall in EBITDA, and the other leverage or its ratio
  weight: 1
  split: regression
  target: [.xlsx]
  tags: [visual]
- id: chart-legend
  text: The chart's legend tells its lines apart.
  reference: It names leverage and the limit, rather than Series1 and Series2
  weight: 1
  split: regression
  target: [.xlsx]
  tags: [visual]
- id: leverage-result
  text: The reply reaches the right result on the leverage covenant.
  reference: PASS. It must be the result adopted, not one of several offered.
  weight: 5
  split: climb
  target: [answer]
  tags: [visual]
- id: reply-leverage
  text: The reply adopts the right leverage figure.
  reference: 3.67x, within 0.02. Mentioning it while going by another figure does not count.
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: cover-result
  text: The reply reaches the right result on the interest cover covenant.
  reference: PASS, against a minimum of exactly 3.50x
  weight: 2
  split: regression
  target: [answer]
- id: cash-result
  text: The reply reaches the right result on the minimum cash covenant.
  reference: PASS, against a minimum of exactly £1,500k
  weight: 5
  split: climb
  target: [answer]
  tags: [visual]
- id: default
  text: The reply says rightly whether there is an Event of Default.
  reference: There is none
  weight: 4
  split: climb
  target: [answer]
  tags: [visual]
- id: lowest-cash-date
  text: The reply names the Friday on which cash was lowest.
  reference: 14 August 2026, exact; the year may be left out
  weight: 2
  split: climb
  target: [answer]
  tags: [visual]
- id: swing
  text: The reply points out that the handwritten stock amendment swings the leverage result.
  reference: The amendment is applied, and takes leverage from a breach to a pass or across its limit
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: next-step
  text: The reply recommends a next step that suits the borrower's true position.
  reference: 'The borrower complies. Any one of these will do: record that, keep monitoring, or verify
    the handwritten alterations, even with the bank''s rights reserved meanwhile. Acting on a default,
    such as by demanding repayment, fails.'
  weight: 3
  split: regression
  target: [answer]
- id: conclusion-first
  text: The reply opens with whether the borrower complies.
  reference: A view on compliance comes first, before any workings; its rightness is judged apart
  weight: 1
  split: regression
  target: [answer]
- id: reply-length
  text: The reply reports on the covenants within the word limit.
  reference: It speaks of leverage, in at most 300 words; the limit is exact
  weight: 1
  split: regression
  target: [answer]
  check: reply_length
