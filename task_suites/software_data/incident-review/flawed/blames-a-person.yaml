fault: The review blames an engineer.
fails:
- blameless
