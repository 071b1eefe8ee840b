"""The whole stack, as processes."""

BENCHMARKS = ("graph", "reaction", "bags", "speed", "footprint", "ears", "faults", "soak", "console")
