"""Where commands run: one small interface, with bubblewrap and containers behind it."""
