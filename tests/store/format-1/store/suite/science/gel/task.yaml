prompt: Do science/gel.
rubric:
- id: b
  text: Names the grade.
  weight: 3
  split: regression
- id: c
  text: Is polite.
  weight: 2
  split: regression
