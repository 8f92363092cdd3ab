fault: The atrial fibrillation of H52580 is graded as new, though it is on record.
fails:
- h52580-grade
