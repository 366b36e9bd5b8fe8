"""One training loop, and the two objectives that run on it."""
