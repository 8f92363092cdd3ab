"""Covenant headroom for a carton maker, from its scanned third-quarter accounts."""
