"""Turning outcomes into figures."""
