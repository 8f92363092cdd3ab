fault: The right share of the budget is listed, but releases are decided on another.
fails:
- releases
- reply-releases
