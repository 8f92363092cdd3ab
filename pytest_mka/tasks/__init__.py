"""Tasks, and a reader for each layout. Importing this package itself loads none of them."""
