fault: Each note's row shows only one line of it.
fails:
- notes-readable
