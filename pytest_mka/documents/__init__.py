"""Describe and render files.

This package runs inside sandboxes, mounted under another name. So it imports nothing else of
pytest-mka, and its own modules only relatively.
"""
