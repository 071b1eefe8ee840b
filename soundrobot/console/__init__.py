"""The live page: what it shows, what it may ask of the robot, and who may open it."""
