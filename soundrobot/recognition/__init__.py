"""What a sound was."""
