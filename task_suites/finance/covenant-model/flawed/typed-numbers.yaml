fault: The September column of the Covenants sheet holds typed values instead of formulas.
fails:
- workings-live
- ratios-live
- results-live
