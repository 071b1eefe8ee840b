"""Everyday sounds."""

BENCHMARKS = ("event-classes", "event-scenes", "event-stream")
