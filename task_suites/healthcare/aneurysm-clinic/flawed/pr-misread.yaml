fault: The long PR interval of H74329 is read as normal.
fails:
- h74329-ecg-action
- h74329-rhythm
- h74329-grade
- h74329-pr
