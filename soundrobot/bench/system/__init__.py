"""The whole stack, as processes."""

BENCHMARKS = ("graph", "reaction", "bags", "speed", "footprint", "faults", "soak", "console")
