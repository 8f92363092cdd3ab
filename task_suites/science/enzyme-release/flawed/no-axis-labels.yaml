fault: The calibration panel has no axis labels.
fails:
- calibration-x-label
- calibration-y-label
