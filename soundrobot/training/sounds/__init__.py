"""Trains the models of everyday sounds."""
