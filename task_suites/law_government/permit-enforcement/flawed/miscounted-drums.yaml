fault: The drums are miscounted, though the finding stands.
fails:
- drum-count
