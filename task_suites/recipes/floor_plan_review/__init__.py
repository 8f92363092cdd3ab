"""A means-of-escape review of a small community centre, measured from a scanned plan."""
