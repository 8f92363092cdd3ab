fault: The closing list of same-day transfers leaves out H66935.
fails:
- same-day
