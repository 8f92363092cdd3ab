fault: R5 is given last year's value, not the one in the photograph.
fails:
- r5
- r5-bands
- second-gain
- output-peak
- clips
- exercise-answer
- quiz-gain
- quiz-current
- reply-clips
