"""Draw untrusted files, and find citations on their pages.

This package runs inside a sandbox, beside copies of `documents` and `text`. So it imports nothing
else of pytest-mka.
"""
