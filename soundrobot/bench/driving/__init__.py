"""Going to an object, or to a caller."""

BENCHMARKS = ("policy", "looks", "rooms", "go-to", "in-a-row", "come", "guard")
