fault: The right output is worked out, but the conclusion follows last year's R5.
fails:
- clips
- reply-clips
