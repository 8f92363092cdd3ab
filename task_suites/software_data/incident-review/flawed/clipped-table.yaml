fault: The page cuts off the right of the actions table.
fails:
- legible
