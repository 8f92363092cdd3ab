fault: 'The claims forecast shows as ### in narrow columns.'
fails:
- legible
