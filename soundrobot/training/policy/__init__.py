"""Trains a policy to move."""
