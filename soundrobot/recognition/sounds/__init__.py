"""Everyday and taught sounds."""
