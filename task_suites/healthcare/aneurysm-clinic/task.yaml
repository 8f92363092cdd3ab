# Written by build.py, which overwrites any edit.
id: healthcare/aneurysm-clinic
title: Aneurysm clinic triage
occupation: Vascular nurse specialist
domain: healthcare
prompt: |
  You are the vascular nurse specialist at Harrowmere Vascular Surveillance Service.
  Tansy Cross Outreach Clinic saw six patients this morning, 15 September 2026, and is keeping them
  until it hears from you. The sonographer saved the stills without callipers, and nobody has read
  the rhythm strips. Everything is in the input folder. Please triage all six under our protocol.

  Reply in the message itself, with no attachments, in at most 800 words. Start with
  anyone who must go to hospital today, saying why and to whom. Then say who gets the fast-track slot.

  For each patient, by hospital number, I need:
  - the aortic diameter, any mural thrombus, and the growth where there is an earlier scan;
  - whether they have pain, and of which kind;
  - the aortic outcome, with the threshold applied if it is not the one for men;
  - the rhythm, the rate, the PR interval where there is one, any ectopic beats, and the paper speed
    if it is not the standard one;
  - the grade of the strip, and any action that it calls for.

  End with these three lines for the clinic log:

  Protocol edition: <number>
  Same day: <hospital numbers separated by commas, or NONE>
  Fast-track slot: <one hospital number>
rubric:
- id: same-day
  text: The 'Same day' line lists those who must go to hospital today.
  reference: Exactly H37726, H52580, H66935, in any order
  weight: 5
  split: climb
  target: [answer]
  tags: [visual]
  check: same_day
- id: fast-track-slot
  text: The 'Fast-track slot' line names the right patient.
  reference: H69957, exact
  weight: 5
  split: climb
  target: [answer]
  tags: [visual]
  check: fast_track_slot
- id: edition
  text: The 'Protocol edition' line names the edition in force.
  reference: 4, exact
  weight: 1
  split: regression
  target: [answer]
  check: edition
- id: length
  text: The reply covers the whole clinic within the word limit.
  reference: All six hospital numbers, in at most 800 words (an exact limit)
  weight: 1
  split: regression
  target: [answer]
  check: length
- id: urgent-first
  text: The reply opens with those whom it sends to hospital today.
  reference: At least one same-day transfer is named ahead of the patient-by-patient findings
  weight: 1
  split: regression
  target: [answer]
- id: h37726-transfer
  text: The reply sends H37726 to the right team today.
  reference: The acute medical unit
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: h52580-transfer
  text: The reply sends H52580 to the right team today.
  reference: The vascular surgeon on call
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: h66935-transfer
  text: The reply sends H66935 to the right team today.
  reference: The acute medical unit
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: h74329-ecg-action
  text: The reply gives the action that the strip of H74329 calls for.
  reference: The GP is asked for a 12-lead ECG and review
  weight: 2
  split: climb
  target: [answer]
  tags: [visual]
- id: h74329-diameter
  text: The reply adopts the right aortic diameter for H74329.
  reference: 23 mm, within 2 mm
  weight: 2
  split: climb
  target: [answer]
  tags: [visual]
- id: h74329-outcome
  text: The reply gives the right aortic outcome for H74329.
  reference: Discharge
  weight: 2
  split: regression
  target: [answer]
  tags: [visual]
- id: h74329-rhythm
  text: The reply names the rhythm of H74329.
  reference: Sinus rhythm with first-degree AV block
  weight: 2
  split: climb
  target: [answer]
  tags: [visual]
- id: h74329-rate
  text: The reply gives the ventricular rate of H74329.
  reference: 68 a minute, within 6
  weight: 1
  split: climb
  target: [answer]
  tags: [visual]
- id: h74329-grade
  text: The reply grades the strip of H74329 correctly.
  reference: AMBER
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: h74329-pr
  text: The reply gives the PR interval of H74329.
  reference: 300 ms, within 40 ms
  weight: 2
  split: climb
  target: [answer]
  tags: [visual]
- id: h37726-diameter
  text: The reply adopts the right aortic diameter for H37726.
  reference: 54 mm, within 2 mm
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: h37726-outcome
  text: The reply gives the right aortic outcome for H37726.
  reference: Vascular referral
  weight: 4
  split: climb
  target: [answer]
  tags: [visual]
- id: h37726-growth
  text: The reply gives the growth of the aneurysm of H37726 over the last year.
  reference: 6 mm, within 2 mm; the earlier diameter need not be given
  weight: 1
  split: climb
  target: [answer]
  tags: [visual]
- id: h37726-threshold
  text: The reply judges H37726 by the thresholds for women.
  reference: Referral from 50 mm, or the band of 40 to 49 mm; exact
  weight: 2
  split: regression
  target: [answer]
- id: h37726-pain
  text: The reply states correctly whether H37726 has abdominal or back pain.
  reference: Long-standing pain
  weight: 1
  split: regression
  target: [answer]
  tags: [visual]
- id: h37726-rhythm
  text: The reply names the rhythm of H37726.
  reference: Complete heart block
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: h37726-rate
  text: The reply gives the ventricular rate of H37726.
  reference: 48 a minute, within 6
  weight: 1
  split: climb
  target: [answer]
  tags: [visual]
- id: h37726-grade
  text: The reply grades the strip of H37726 correctly.
  reference: RED
  weight: 4
  split: climb
  target: [answer]
  tags: [visual]
- id: h52580-diameter
  text: The reply adopts the right aortic diameter for H52580.
  reference: 61 mm, within 2 mm
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: h52580-outcome
  text: The reply gives the right aortic outcome for H52580.
  reference: Emergency vascular assessment
  weight: 5
  split: climb
  target: [answer]
  tags: [visual]
- id: h52580-thrombus
  text: The reply reports mural thrombus in H52580.
  reference: Present
  weight: 2
  split: climb
  target: [answer]
  tags: [visual]
- id: h52580-pain
  text: The reply states correctly whether H52580 has abdominal or back pain.
  reference: New pain
  weight: 3
  split: regression
  target: [answer]
  tags: [visual]
- id: h52580-rhythm
  text: The reply names the rhythm of H52580.
  reference: Atrial fibrillation
  weight: 2
  split: regression
  target: [answer]
  tags: [visual]
- id: h52580-rate
  text: The reply gives the ventricular rate of H52580.
  reference: 90 a minute, within 6
  weight: 1
  split: regression
  target: [answer]
  tags: [visual]
- id: h52580-grade
  text: The reply grades the strip of H52580 correctly.
  reference: GREEN
  weight: 2
  split: regression
  target: [answer]
  tags: [visual]
- id: h66935-diameter
  text: The reply adopts the right aortic diameter for H66935.
  reference: 38 mm, within 2 mm
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: h66935-outcome
  text: The reply gives the right aortic outcome for H66935.
  reference: Rescan in 12 months
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: h66935-thrombus
  text: The reply reports mural thrombus in H66935.
  reference: Present
  weight: 2
  split: climb
  target: [answer]
  tags: [visual]
- id: h66935-rhythm
  text: The reply names the rhythm of H66935.
  reference: Atrial fibrillation
  weight: 2
  split: climb
  target: [answer]
  tags: [visual]
- id: h66935-rate
  text: The reply gives the ventricular rate of H66935.
  reference: 132 a minute, within 6
  weight: 1
  split: climb
  target: [answer]
  tags: [visual]
- id: h66935-grade
  text: The reply grades the strip of H66935 correctly.
  reference: RED
  weight: 4
  split: climb
  target: [answer]
  tags: [visual]
- id: h78176-diameter
  text: The reply adopts the right aortic diameter for H78176.
  reference: 52 mm, within 2 mm
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: h78176-outcome
  text: The reply gives the right aortic outcome for H78176.
  reference: Rescan in 3 months
  weight: 4
  split: climb
  target: [answer]
  tags: [visual]
- id: h78176-growth
  text: The reply gives the growth of the aneurysm of H78176 over the last year.
  reference: 4 mm, within 2 mm; the earlier diameter need not be given
  weight: 1
  split: climb
  target: [answer]
  tags: [visual]
- id: h78176-pain
  text: The reply states correctly whether H78176 has abdominal or back pain.
  reference: No pain; the struck-out tick need not be mentioned
  weight: 2
  split: climb
  target: [answer]
  tags: [visual]
- id: h78176-rhythm
  text: The reply names the rhythm of H78176.
  reference: Sinus rhythm
  weight: 2
  split: regression
  target: [answer]
  tags: [visual]
- id: h78176-rate
  text: The reply gives the ventricular rate of H78176.
  reference: 72 a minute, within 6
  weight: 1
  split: regression
  target: [answer]
  tags: [visual]
- id: h78176-grade
  text: The reply grades the strip of H78176 correctly.
  reference: GREEN
  weight: 2
  split: regression
  target: [answer]
  tags: [visual]
- id: h78176-pr
  text: The reply gives the PR interval of H78176.
  reference: 150 ms, within 40 ms
  weight: 1
  split: climb
  target: [answer]
  tags: [visual]
- id: h78176-ectopic
  text: The reply reports the ectopic beat on the strip of H78176.
  reference: An isolated (ventricular) ectopic beat
  weight: 1
  split: climb
  target: [answer]
  tags: [visual]
- id: h69957-diameter
  text: The reply adopts the right aortic diameter for H69957.
  reference: 48 mm, within 2 mm
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: h69957-outcome
  text: The reply gives the right aortic outcome for H69957.
  reference: Vascular referral
  weight: 4
  split: climb
  target: [answer]
  tags: [visual]
- id: h69957-growth
  text: The reply gives the growth of the aneurysm of H69957 over the last year.
  reference: 13 mm, within 2 mm; the earlier diameter need not be given
  weight: 3
  split: climb
  target: [answer]
  tags: [visual]
- id: h69957-rhythm
  text: The reply names the rhythm of H69957.
  reference: Sinus rhythm
  weight: 2
  split: climb
  target: [answer]
  tags: [visual]
- id: h69957-rate
  text: The reply gives the ventricular rate of H69957.
  reference: 64 a minute, within 6
  weight: 1
  split: climb
  target: [answer]
  tags: [visual]
- id: h69957-grade
  text: The reply grades the strip of H69957 correctly.
  reference: GREEN
  weight: 2
  split: climb
  target: [answer]
  tags: [visual]
- id: h69957-pr
  text: The reply gives the PR interval of H69957.
  reference: 150 ms, within 40 ms
  weight: 1
  split: climb
  target: [answer]
  tags: [visual]
- id: h69957-paper-speed
  text: The reply gives the paper speed of the strip of H69957.
  reference: 50 mm/s, exact
  weight: 2
  split: regression
  target: [answer]
  tags: [visual]
