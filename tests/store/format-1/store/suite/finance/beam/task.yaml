prompt: Do finance/beam.
rubric:
- id: a
  text: Gives the span.
  reference: 12 m
  weight: 5
  split: climb
- id: b
  text: Names the grade.
  weight: 3
  split: regression
- id: c
  text: Is polite.
  weight: 2
  split: regression
