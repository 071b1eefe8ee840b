"""Where a sound came from."""
