fault: The stockpile picture is last year's, under this year's caption.
fails:
- stockpile-picture
