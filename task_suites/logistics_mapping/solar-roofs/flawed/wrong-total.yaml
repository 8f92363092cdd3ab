fault: The scheme's two yields are added wrongly, which reverses the grant result.
fails:
- record-scheme-mwh
- record-qualifies
- grant-margin
