"""Where a sound came from."""

BENCHMARKS = ("bearings", "all-round", "front-back", "two-talkers", "icub", "localizer-speed")
