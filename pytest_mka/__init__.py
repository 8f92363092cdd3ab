"""Every rubric criterion is a test."""
