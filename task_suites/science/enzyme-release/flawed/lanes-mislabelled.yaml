fault: Two lots are swapped in the gel's labels.
fails:
- gel-lots
