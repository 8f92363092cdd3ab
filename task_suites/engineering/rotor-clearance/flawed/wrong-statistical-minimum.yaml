fault: The statistical minimum is reported 0.03 mm too high.
fails:
- record-statistical-min-mm
