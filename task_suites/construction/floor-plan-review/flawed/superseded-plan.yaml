fault: The superseded revision of the plan is reviewed instead of the current one.
fails:
- revision
- superseded
- hall-size
- hall-area
- classroom-area
- classroom-load
- occupant-load
- corridor-width
- hall-exits-result
- corridor-result
- remedy-4.3
- no-needless-change
