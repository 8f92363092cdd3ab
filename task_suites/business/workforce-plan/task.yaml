# Written by build.py, which overwrites any edit.
id: business/workforce-plan
title: Claims centre workforce plan
occupation: Workforce planning analyst
domain: business
prompt: |
  You are the workforce planner at Ombrey Vale Mutual, and I am the Head of Claims. How many
  handlers must we recruit for 2027, and can we afford them? The input folder holds our planning
  standard and all that I could find on processes, demand, staff and money.

  Build workforce_plan.xlsx. Finance links to its first sheet, so call that Summary and lay it out
  like this:
  - Rows 5, 6 and 7 are Intake, Assessment and Payments. Column B is required FTE (unrounded), C is
    available FTE, D is recruits and E is their annual cost in pounds.
  - B9 is the total annual cost, B10 the budget, B11 the budget less the cost, and B12 reads WITHIN
    or OVER.
  - Label the rows and columns. Below them put an Excel chart of each team's required FTE by
    quarter, with a title, a legend and axis titles.

  On other sheets, show the workings: each process step with its team, minutes and expected visits
  per new claim; each team's minutes per new claim for each product; the growth rates and forecast
  claims by quarter; productive hours; and each team's required FTE by quarter. Whatever is
  calculated must be a live formula, so that I can flex a step time, a branch share or a growth
  rate. Set typed inputs apart by colour, and make it fit to show to Finance. On a Notes sheet,
  record which documents and versions you used or set aside, and anything that needed judgement.

  In your reply, give me the total number of recruits, where that leaves us against the budget,
  which team is shortest, whether any has people to spare, the busiest quarter for Assessment, and
  what I have to do next.
rubric:
- id: required-intake
  text: Summary!B5 gives the required FTE of Intake.
  reference: 16.38, within 0.1
  weight: 4
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: required_intake
- id: available-intake
  text: Summary!C5 gives the available FTE of Intake.
  reference: 17.8, within 0.01
  weight: 2
  split: regression
  target: [.xlsx]
  check: available_intake
- id: recruits-intake
  text: Summary!D5 gives the recruits for Intake.
  reference: 0, exact
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: recruits_intake
- id: required-assessment
  text: Summary!B6 gives the required FTE of Assessment.
  reference: 42.89, within 0.1
  weight: 4
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: required_assessment
- id: available-assessment
  text: Summary!C6 gives the available FTE of Assessment.
  reference: 38.4, within 0.01
  weight: 2
  split: regression
  target: [.xlsx]
  check: available_assessment
- id: recruits-assessment
  text: Summary!D6 gives the recruits for Assessment.
  reference: 5, exact
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: recruits_assessment
- id: required-payments
  text: Summary!B7 gives the required FTE of Payments.
  reference: 12.63, within 0.1
  weight: 4
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: required_payments
- id: available-payments
  text: Summary!C7 gives the available FTE of Payments.
  reference: 9.2, within 0.01
  weight: 2
  split: regression
  target: [.xlsx]
  check: available_payments
- id: recruits-payments
  text: Summary!D7 gives the recruits for Payments.
  reference: 4, exact
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: recruits_payments
- id: total-cost
  text: Summary!B9 gives the total annual cost.
  reference: £338,400, within £1
  weight: 4
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: total_cost
- id: headroom
  text: Summary!B11 gives the budget less the cost.
  reference: -£12,400, within £1
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: headroom
- id: result
  text: Summary!B12 gives the result.
  reference: OVER
  weight: 5
  split: climb
  target: [.xlsx]
  tags: [visual]
  check: result
- id: summary-live
  text: The Summary's required FTE, recruits, total cost and result are live formulas.
  reference: Each refers to other cells or to defined names
  weight: 3
  split: regression
  target: [.xlsx]
  check: summary_live
- id: amended-minutes
  text: The workings use the right time for Motor step M3 (Review estimate).
  reference: 21 minutes, exact; not 17
  weight: 4
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: queried-minutes
  text: The workings use the right time for Home step H5 (Price repair).
  reference: 24 minutes, exact; not 15
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: growth-motor
  text: The workbook gives Motor's growth for Q1 to Q4 of 2027.
  reference: 12%, 4%, 8%, 6%, exact
  weight: 2
  split: regression
  target: [.xlsx]
  tags: [visual]
- id: forecast-motor
  text: The workbook forecasts new Motor claims for Q1 to Q4 of 2027.
  reference: 9,691; 8,945; 9,185; 9,672, each within 2
  weight: 1
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: growth-home
  text: The workbook gives Home's growth for Q1 to Q4 of 2027.
  reference: 11%, 5%, 2%, 6%, exact
  weight: 2
  split: regression
  target: [.xlsx]
  tags: [visual]
- id: forecast-home
  text: The workbook forecasts new Home claims for Q1 to Q4 of 2027.
  reference: 6,081; 6,065; 5,734; 6,591, each within 2
  weight: 1
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: productive-hours
  text: The workbook gives the productive hours of one FTE.
  reference: 298.35 a quarter, within 0.5, or the same per week or year
  weight: 2
  split: regression
  target: [.xlsx]
- id: quarters-assessment
  text: The workings give Assessment's required FTE for Q1 to Q4.
  reference: 41.27; 39.57; 39.03; 42.89, each within 0.1
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: budget
  text: Summary!B10 gives the approved budget, not the earlier bid.
  reference: £326,000, exact
  weight: 1
  split: regression
  target: [.xlsx]
- id: visits-live
  text: Visits per claim are formulas.
  reference: They refer to branch shares in cells
  weight: 3
  split: regression
  target: [.xlsx]
- id: forecast-live
  text: Forecast claims are formulas.
  reference: They refer to growth rates in cells
  weight: 2
  split: regression
  target: [.xlsx]
- id: quarters-live
  text: Required FTE by quarter is calculated by formulas.
  reference: They lead back to forecast claims, minutes per claim and productive hours
  weight: 2
  split: regression
  target: [.xlsx]
- id: chart
  text: The Summary has a native chart of required FTE by quarter.
  reference: An Excel chart, not a picture, of three teams over four quarters
  weight: 2
  split: regression
  target: [.xlsx]
- id: chart-title
  text: The chart's title says what it shows.
  reference: Staff or FTE needed
  weight: 1
  split: regression
  target: [.xlsx]
- id: chart-legend
  text: The chart's legend names the teams.
  reference: Intake, Assessment, Payments
  weight: 1
  split: regression
  target: [.xlsx]
- id: chart-axis-titles
  text: Both axes of the chart have titles.
  reference: The quarter, and FTE
  weight: 1
  split: regression
  target: [.xlsx]
- id: labels
  text: The Summary's figures are labelled.
  reference: Team names, headings and totals
  weight: 1
  split: regression
  target: [.xlsx]
- id: money-format
  text: The Summary shows money as pounds.
  reference: £ in the format or the label
  weight: 1
  split: regression
  target: [.xlsx]
- id: input-colour
  text: Typed inputs are set apart by colour.
  reference: By their font or their fill
  weight: 1
  split: regression
  target: [.xlsx]
- id: legible
  text: The workings can be read as displayed.
  reference: 'No ### and no cut-off label'
  weight: 1
  split: regression
  target: [.xlsx]
- id: notes-scenario
  text: The Notes sheet says which growth scenario is used.
  reference: The central scenario
  weight: 1
  split: regression
  target: [.xlsx]
- id: notes-issue
  text: The Notes sheet says which issue of the Motor map is used.
  reference: Issue C (16 November 2026), rather than issue B
  weight: 1
  split: regression
  target: [.xlsx]
  tags: [visual]
- id: notes-pen
  text: The Notes sheet records that a change by hand to M3 was accepted.
  reference: The Review estimate time follows the initialled correction
  weight: 2
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: notes-query
  text: The Notes sheet records that the note by hand on H5 was not accepted.
  reference: 15 minutes for Price repair is only a suggestion, not initialled
  weight: 1
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: reply-recruits
  text: The reply gives the total number of recruits.
  reference: 9, exact. It must be what the reply adopts, not an alternative that it mentions.
  weight: 5
  split: climb
  target: [answer]
  tags: [visual]
- id: reply-budget
  text: The reply concludes on which side of the budget the plan falls.
  reference: Over the budget. It must be what the reply adopts, not an alternative that it mentions.
  weight: 5
  split: climb
  target: [answer]
  tags: [visual]
- id: reply-shortest
  text: The reply names the shortest team.
  reference: Assessment
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: reply-spare
  text: The reply names the team with people to spare.
  reference: Intake
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: reply-peak
  text: The reply names the busiest quarter for Assessment.
  reference: Q4
  weight: 2
  split: regression
  target: [answer]
  tags: [visual]
- id: reply-next-step
  text: The reply gives the next step.
  reference: Refer the plan to the Resourcing Committee before advertising
  weight: 4
  split: climb
  target: [answer]
  tags: [visual]
- id: visits-motor-optional
  text: The workings give the expected visits per new claim to Motor step M4 (Value vehicle).
  reference: 0.255, within 0.005
  weight: 2
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: visits-motor-loop-start
  text: The workings give the expected visits per new claim to Motor step M5 (Agree settlement).
  reference: 0.910, within 0.005
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: visits-motor-check
  text: The workings give the expected visits per new claim to Motor step M7 (Check payment).
  reference: 1.034, within 0.005
  weight: 2
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: lane-motor
  text: The workings give Motor step M5 (Agree settlement) to the right team.
  reference: Assessment
  weight: 1
  split: regression
  target: [.xlsx]
  tags: [visual]
- id: automated-motor
  text: The workings count no handler time for Motor step M2 (Verify cover).
  reference: The step is listed as automated, and adds nothing to any team's minutes
  weight: 2
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: minutes-motor-intake
  text: The workings give the minutes that Intake spends per new Motor claim.
  reference: 17.00, within 0.05
  weight: 2
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: minutes-motor-assessment
  text: The workings give the minutes that Assessment spends per new Motor claim.
  reference: 39.68, within 0.05
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: minutes-motor-payments
  text: The workings give the minutes that Payments spends per new Motor claim.
  reference: 12.41, within 0.05
  weight: 2
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: visits-home-optional
  text: The workings give the expected visits per new claim to Home step H2 (Chase evidence).
  reference: 0.230, within 0.005
  weight: 2
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: visits-home-loop-start
  text: The workings give the expected visits per new claim to Home step H4 (Scope damage).
  reference: 1.060, within 0.005
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: visits-home-check
  text: The workings give the expected visits per new claim to Home step H6 (Audit pricing).
  reference: 1.060, within 0.005
  weight: 2
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: lane-home
  text: The workings give Home step H6 (Audit pricing) to the right team.
  reference: Payments
  weight: 1
  split: regression
  target: [.xlsx]
  tags: [visual]
- id: automated-home
  text: The workings count no handler time for Home step H3 (Check policy).
  reference: The step is listed as automated, and adds nothing to any team's minutes
  weight: 2
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: minutes-home-intake
  text: The workings give the minutes that Intake spends per new Home claim.
  reference: 19.53, within 0.05
  weight: 2
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: minutes-home-assessment
  text: The workings give the minutes that Assessment spends per new Home claim.
  reference: 58.27, within 0.05
  weight: 3
  split: climb
  target: [.xlsx]
  tags: [visual]
- id: minutes-home-payments
  text: The workings give the minutes that Payments spends per new Home claim.
  reference: 16.10, within 0.05
  weight: 2
  split: climb
  target: [.xlsx]
  tags: [visual]
