"""The simulated robot, its room and the room's acoustics."""
