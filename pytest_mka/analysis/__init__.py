"""Scores and statistics: pure functions of results."""
