fault: The tall roof is reported 3 m higher than it is.
fails:
- height-a131
