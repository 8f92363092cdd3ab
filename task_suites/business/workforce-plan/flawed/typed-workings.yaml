fault: The workings behind the Summary are pasted values, so no input flows through.
fails:
- visits-live
- forecast-live
- quarters-live
