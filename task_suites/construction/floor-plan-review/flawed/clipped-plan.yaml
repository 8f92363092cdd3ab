fault: The east end of the plan is cut off, and the dead end with it.
fails:
- plan-whole
- plan-dead-end
