prompt: Read the gel.
rubric:
  - {id: bands, text: Counts the bands., weight: 4, split: regression}
