"""Where commands run: one small interface, and bubblewrap behind it."""
