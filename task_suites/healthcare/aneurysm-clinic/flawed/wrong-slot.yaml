fault: The fast-track slot goes to the wrong patient, H78176.
fails:
- fast-track-slot
