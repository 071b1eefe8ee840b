"""What the robot can do. Each skill is one file."""
