fault: The points and the record are right, but the memo recommends another response.
fails:
- response
- signatory
