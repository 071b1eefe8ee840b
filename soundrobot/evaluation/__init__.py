"""Running the stack over recordings."""
