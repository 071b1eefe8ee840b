"""Checking, starting and ending a graph's nodes."""
