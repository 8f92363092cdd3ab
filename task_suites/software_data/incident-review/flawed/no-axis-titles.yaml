fault: The chart's axes have no titles.
fails:
- chart-axis-titles
