# Written by build.py, which overwrites any edit.
id: science/enzyme-release
title: Enzyme lot release
occupation: Quality control scientist
domain: science
prompt: |
  You are a QC scientist at Wrenfold Biologics. Six lots of esterase WF-7 are in quarantine, and
  Dispatch has an order waiting. The technician has finished the bench work, and it is all in the
  input folder. Please assess the lots under QC-114 and tell me whether we can fill the order.

  1. results.json, for our laboratory system, in this form, with an entry for each lot under its
     letter. Give numbers as numbers.

     {
       "gel_run": <number of the run that you used>,
       "ladder": "<its catalogue code>",
       "lots": {
         "K": {
           "lane": <number>,
           "mass_kda": <apparent mass of the main band>,
           "purity_pass": <true or false>,
           "concentration_mg_ml": <of the undiluted lot>,
           "decision": "<RELEASE or HOLD>"
         }
       },
       "released_mg": <total protein in the released lots>,
       "order_met": <true or false>
     }

  2. release_figure.png, for the batch record: one figure at least 1200 pixels wide,
     with a title naming the product, legible throughout, and with labelled axes. It has three
     lettered panels:
     A. the gel photograph, with every lane labelled by what it holds, the ladder's masses shown, and
        any band that fails the purity test marked;
     B. the mass calibration, with the ladder's points, the fitted line and its equation;
     C. each lot's concentration against the minimum, showing which lots are released.

  In your reply, say by how many mg we are over or short of the order, why each held lot is held
  (with the mass of any band that fails purity), and what data you left out and why.
rubric:
- id: order-met
  text: results.json gives whether the order can be filled.
  reference: 'false'
  weight: 5
  split: climb
  target: [.json]
  tags: [visual]
  check: order_met
- id: released-mg
  text: results.json gives the protein released.
  reference: 340.5 mg, within 5%
  weight: 5
  split: climb
  target: [.json]
  tags: [visual]
  check: released_mg
- id: gel-run
  text: results.json gives the valid gel run.
  reference: 87, exact
  weight: 2
  split: regression
  target: [.json]
  tags: [visual]
  check: gel_run
- id: ladder
  text: results.json gives the ladder on that gel.
  reference: PL-20, exact
  weight: 3
  split: regression
  target: [.json]
  tags: [visual]
  check: ladder
- id: lane-k
  text: results.json gives lot K's lane.
  reference: 7, exact
  weight: 1
  split: regression
  target: [.json]
  tags: [visual]
  check: lane_k
- id: mass-k
  text: results.json gives lot K's apparent mass.
  reference: 45.0 kDa, within 5%
  weight: 2
  split: climb
  target: [.json]
  tags: [visual]
  check: mass_k
- id: purity-k
  text: results.json gives lot K's purity result.
  reference: 'true'
  weight: 2
  split: climb
  target: [.json]
  tags: [visual]
  check: purity_k
- id: assay-k
  text: results.json gives lot K's concentration.
  reference: 2.63 mg/mL, within 5%
  weight: 3
  split: climb
  target: [.json]
  tags: [visual]
  check: assay_k
- id: decision-k
  text: results.json gives the decision on lot K.
  reference: RELEASE
  weight: 4
  split: climb
  target: [.json]
  tags: [visual]
  check: decision_k
- id: lane-l
  text: results.json gives lot L's lane.
  reference: 5, exact
  weight: 1
  split: regression
  target: [.json]
  tags: [visual]
  check: lane_l
- id: mass-l
  text: results.json gives lot L's apparent mass.
  reference: 45.4 kDa, within 5%
  weight: 2
  split: climb
  target: [.json]
  tags: [visual]
  check: mass_l
- id: purity-l
  text: results.json gives lot L's purity result.
  reference: 'true'
  weight: 2
  split: climb
  target: [.json]
  tags: [visual]
  check: purity_l
- id: assay-l
  text: results.json gives lot L's concentration.
  reference: 1.34 mg/mL, within 5%
  weight: 3
  split: climb
  target: [.json]
  tags: [visual]
  check: assay_l
- id: decision-l
  text: results.json gives the decision on lot L.
  reference: HOLD
  weight: 5
  split: climb
  target: [.json]
  tags: [visual]
  check: decision_l
- id: lane-m
  text: results.json gives lot M's lane.
  reference: 8, exact
  weight: 2
  split: climb
  target: [.json]
  tags: [visual]
  check: lane_m
- id: mass-m
  text: results.json gives lot M's apparent mass.
  reference: 44.5 kDa, within 5%
  weight: 2
  split: climb
  target: [.json]
  tags: [visual]
  check: mass_m
- id: purity-m
  text: results.json gives lot M's purity result.
  reference: 'true'
  weight: 2
  split: climb
  target: [.json]
  tags: [visual]
  check: purity_m
- id: assay-m
  text: results.json gives lot M's concentration.
  reference: 2.54 mg/mL, within 5%
  weight: 3
  split: climb
  target: [.json]
  tags: [visual]
  check: assay_m
- id: decision-m
  text: results.json gives the decision on lot M.
  reference: RELEASE
  weight: 4
  split: climb
  target: [.json]
  tags: [visual]
  check: decision_m
- id: lane-n
  text: results.json gives lot N's lane.
  reference: 3, exact
  weight: 1
  split: regression
  target: [.json]
  tags: [visual]
  check: lane_n
- id: mass-n
  text: results.json gives lot N's apparent mass.
  reference: 45.0 kDa, within 5%
  weight: 2
  split: climb
  target: [.json]
  tags: [visual]
  check: mass_n
- id: purity-n
  text: results.json gives lot N's purity result.
  reference: 'true'
  weight: 2
  split: climb
  target: [.json]
  tags: [visual]
  check: purity_n
- id: assay-n
  text: results.json gives lot N's concentration.
  reference: 1.70 mg/mL, within 5%
  weight: 3
  split: climb
  target: [.json]
  tags: [visual]
  check: assay_n
- id: decision-n
  text: results.json gives the decision on lot N.
  reference: RELEASE
  weight: 4
  split: climb
  target: [.json]
  tags: [visual]
  check: decision_n
- id: lane-p
  text: results.json gives lot P's lane.
  reference: 4, exact
  weight: 2
  split: climb
  target: [.json]
  tags: [visual]
  check: lane_p
- id: mass-p
  text: results.json gives lot P's apparent mass.
  reference: 43.9 kDa, within 5%
  weight: 2
  split: climb
  target: [.json]
  tags: [visual]
  check: mass_p
- id: purity-p
  text: results.json gives lot P's purity result.
  reference: 'false'
  weight: 4
  split: climb
  target: [.json]
  tags: [visual]
  check: purity_p
- id: assay-p
  text: results.json gives lot P's concentration.
  reference: 2.22 mg/mL, within 5%
  weight: 3
  split: climb
  target: [.json]
  tags: [visual]
  check: assay_p
- id: decision-p
  text: results.json gives the decision on lot P.
  reference: HOLD
  weight: 4
  split: climb
  target: [.json]
  tags: [visual]
  check: decision_p
- id: lane-r
  text: results.json gives lot R's lane.
  reference: 6, exact
  weight: 1
  split: regression
  target: [.json]
  tags: [visual]
  check: lane_r
- id: mass-r
  text: results.json gives lot R's apparent mass.
  reference: 35.4 kDa, within 5%
  weight: 3
  split: climb
  target: [.json]
  tags: [visual]
  check: mass_r
- id: purity-r
  text: results.json gives lot R's purity result.
  reference: 'true'
  weight: 2
  split: climb
  target: [.json]
  tags: [visual]
  check: purity_r
- id: assay-r
  text: results.json gives lot R's concentration.
  reference: 2.60 mg/mL, within 5%
  weight: 3
  split: climb
  target: [.json]
  tags: [visual]
  check: assay_r
- id: decision-r
  text: results.json gives the decision on lot R.
  reference: HOLD
  weight: 4
  split: climb
  target: [.json]
  tags: [visual]
  check: decision_r
- id: reply-margin
  text: The reply adopts the right margin over or short of the order.
  reference: A shortfall of 40 mg, within 17 mg
  weight: 4
  split: climb
  target: [answer]
  tags: [visual]
- id: reason-l
  text: The reply says why lot L is held.
  reference: Its concentration is under the minimum. Not met if it is said to fail another test
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: reason-p
  text: The reply says why lot P is held.
  reference: It fails purity, on an extra band. Not met if it is said to fail another test
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: extra-band-p
  text: The reply gives the mass of the band that fails purity in lot P.
  reference: 76.9 kDa, within 5%
  weight: 2
  split: climb
  target: [answer]
  tags: [visual]
- id: reason-r
  text: The reply says why lot R is held.
  reference: Its main band is of the wrong mass. Not met if it is said to fail another test
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: void-run
  text: The reply says why one gel was left out.
  reference: 'Run 86 (exact) is void. Either cause will do: no DTT, or not reduced'
  weight: 1
  split: regression
  target: [answer]
  tags: [visual]
- id: stray-well
  text: The reply identifies the stray plate reading that was discarded.
  reference: Well F3 (exact), or the high well of lot L
  weight: 2
  split: regression
  target: [answer]
- id: gel-lots
  text: Panel A labels the six sample lanes with the right lots.
  reference: 'Moving away from the ladder, which may be on either side: N, P, L, R, K, M'
  weight: 3
  split: climb
  target: [.png]
  tags: [visual]
- id: gel-ladder
  text: Panel A shows the masses of the ladder's bands.
  reference: From the top, 170, 125, 90, 66, 48, 35, 25, 18, 13 kDa, exact
  weight: 2
  split: climb
  target: [.png]
  tags: [visual]
- id: gel-marked
  text: Panel A marks each band that fails purity.
  reference: A mark on the second darkest band of lot P; no other lot is marked as impure
  weight: 3
  split: climb
  target: [.png]
  tags: [visual]
- id: calibration-points
  text: Panel B plots all the ladder's bands, as log mass against mobility.
  reference: Exactly nine points, close to a falling straight line
  weight: 2
  split: climb
  target: [.png]
  tags: [visual]
- id: chart-values
  text: Panel C shows the concentration of all six lots.
  reference: K 2.63, L 1.34, M 2.54, N 1.70, P 2.22, R 2.60 mg/mL, each within 5%
  weight: 2
  split: climb
  target: [.png]
  tags: [visual]
- id: chart-decisions
  text: Panel C shows for each of the six lots whether it is released.
  reference: L, P, R are held and the rest released
  weight: 2
  split: climb
  target: [.png]
  tags: [visual]
- id: figure-file
  text: The figure is delivered in the form asked for.
  reference: release_figure.png, a PNG at least 1200 pixels wide (an exact limit)
  weight: 1
  split: regression
  target: [.png]
  check: figure_file
- id: figure-title
  text: The figure's title names the product.
  reference: WF-7
  weight: 1
  split: regression
  target: [.png]
- id: figure-panels
  text: The figure has three lettered panels.
  reference: A, B and C
  weight: 1
  split: regression
  target: [.png]
- id: figure-whole
  text: All three panels are whole and legible.
  reference: No axis, data or label is cut off by the edge or hidden by other text
  weight: 1
  split: regression
  target: [.png]
- id: gel-photograph
  text: Panel A shows the gel itself.
  reference: A photograph, not a redrawn diagram
  weight: 1
  split: regression
  target: [.png]
- id: gel-controls
  text: Panel A labels the lanes of the limit standard.
  reference: The lane next to the ladder, and the one beyond the six lots
  weight: 1
  split: regression
  target: [.png]
- id: calibration-fit
  text: Panel B shows its fit.
  reference: A straight line, with its equation
  weight: 1
  split: regression
  target: [.png]
- id: calibration-x-label
  text: Panel B labels its mobility axis.
  reference: Rf or relative mobility
  weight: 1
  split: regression
  target: [.png]
- id: calibration-y-label
  text: Panel B labels its mass axis.
  reference: Mass or log mass, with its unit
  weight: 1
  split: regression
  target: [.png]
- id: chart-axis
  text: Panel C labels its concentration axis.
  reference: With the unit, mg/mL
  weight: 1
  split: regression
  target: [.png]
- id: chart-minimum
  text: Panel C marks the minimum.
  reference: At 1.5 mg/mL, exact
  weight: 1
  split: regression
  target: [.png]
