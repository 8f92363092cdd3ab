fault: The review follows the superseded diagram, and so blames the wrong batch change.
fails:
- tag-change
- cause-worker
- cause-database
- cause-service
- path-diagram
- queued-ruled-out
- source-diagram
- reply-cause
