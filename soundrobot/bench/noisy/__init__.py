"""Hearing a caller over another talker, music and gears."""

BENCHMARKS = ("noisy-words", "noisy-sentences", "noisy-driving", "auxiva", "hearing-speed")
