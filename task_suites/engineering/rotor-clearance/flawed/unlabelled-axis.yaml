fault: The chart's value axis has no label or unit.
fails:
- chart-axis
