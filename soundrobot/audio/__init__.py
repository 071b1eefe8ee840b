"""Sound sources, framing, microphone arrays, the trigger and features."""
