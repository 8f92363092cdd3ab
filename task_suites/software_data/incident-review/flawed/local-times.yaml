fault: The tracker's tags give dashboard times as UTC.
fails:
- tag-start
- tag-end
