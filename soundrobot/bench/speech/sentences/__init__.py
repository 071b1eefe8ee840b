"""Sentences, numbers and wake words."""

BENCHMARKS = ("coffee-orders", "numbers", "robot-sentences", "wake-words", "sentence-peers")
