fault: The right diameter of H66935 is listed, but that of the lumen is adopted.
fails:
- h66935-diameter
- h66935-outcome
