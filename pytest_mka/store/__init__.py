"""Runs, attempts and verdicts on disk. docs/results.md describes the layout."""
