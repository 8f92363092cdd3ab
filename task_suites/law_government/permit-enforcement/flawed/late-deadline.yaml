fault: The first breach's date to comply is a week late.
fails:
- deadline-4-4
