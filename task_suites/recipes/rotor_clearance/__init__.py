"""Stack up the tolerances on the running clearance of a blower, from its drawings."""
