fault: The right width of final exit is worked out, but a smaller one for the hall is adopted.
fails:
- exit-width-needed
