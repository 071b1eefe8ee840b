"""The nodes' links to the robot's drivers and to other people's nodes."""
