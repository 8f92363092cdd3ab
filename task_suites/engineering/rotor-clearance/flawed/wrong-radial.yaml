fault: The radial clearance is given without deducting the runout.
fails:
- radial
