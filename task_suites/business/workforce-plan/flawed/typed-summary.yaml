fault: The Summary sheet holds typed numbers.
fails:
- summary-live
