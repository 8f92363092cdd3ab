fault: The right side of the figure is cut off.
fails:
- figure-whole
- calibration-points
- chart-values
- chart-decisions
