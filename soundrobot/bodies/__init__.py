"""Each kind of robot: its file, its limits and how it is driven."""
