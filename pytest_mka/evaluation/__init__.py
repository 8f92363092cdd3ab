"""Tie agent, judges and store together into a run."""
