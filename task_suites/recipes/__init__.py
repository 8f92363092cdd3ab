"""What each task's build.py is made of: its facts, documents, reference and rubric."""
