"""Trains the speech encoder."""
