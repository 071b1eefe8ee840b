"""Everyday sounds."""

BENCHMARKS = ("alarms", "event-classes", "event-scenes", "event-stream", "taught-signals", "unknown-sounds")
