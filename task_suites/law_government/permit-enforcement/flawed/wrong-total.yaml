fault: The points are added wrongly, by one.
fails:
- record-points
