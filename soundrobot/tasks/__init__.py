"""One task at a time, from a command to its result."""
