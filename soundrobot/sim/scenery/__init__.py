"""What stands round the robot, and how it looks."""
