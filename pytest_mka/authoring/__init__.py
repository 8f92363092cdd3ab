"""Start, import and lint tasks."""
