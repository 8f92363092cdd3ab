"""The data types that several parts share. Most are stored as JSON."""
