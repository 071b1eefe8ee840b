"""Teaches a policy to see."""
