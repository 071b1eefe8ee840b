"""What may be said, as one graph of words, and what it means."""
