"""From a command to a velocity."""
