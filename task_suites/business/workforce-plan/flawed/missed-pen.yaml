fault: The plan uses the printed time for M3, not the initialled correction.
fails:
- required-assessment
- recruits-assessment
- total-cost
- headroom
- result
- amended-minutes
- minutes-motor-assessment
- quarters-assessment
- notes-pen
- reply-recruits
- reply-budget
- reply-next-step
