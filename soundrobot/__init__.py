"""Ears for a robot: when, where and what a sound was, and what to do about it."""
