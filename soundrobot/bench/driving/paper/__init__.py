"""The tables of Robot Sound Interpretation."""

BENCHMARKS = ("sound-sets", "ablations", "ppo", "concepts")
