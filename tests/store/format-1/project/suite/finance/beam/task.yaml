prompt: Size the beam.
weight_scale: open
rubric:
  - {id: span, text: Gives the span., reference: 12 m, weight: 5, split: climb}
  - {id: grade, text: Names the grade., weight: 3, split: regression, target: [.txt]}
  - {id: again, text: Names the grade., weight: 1, split: regression, target: [.txt]}
  - {id: rude, text: Is rude., weight: -2, split: regression}
  - {id: short, text: The answer is short., weight: 2, split: regression, check: short}
