"""One small interface to models, and an adapter for each protocol."""
