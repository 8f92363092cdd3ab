fault: Slide 9 shows the answer to its exercise.
fails:
- exercise-unspoilt
