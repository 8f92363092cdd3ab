fault: The working and the record are right, but the report adopts another decision.
fails:
- decision
