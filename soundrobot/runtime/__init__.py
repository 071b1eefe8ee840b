"""`Hearing`, `Agent` and their settings: the stack in one process, with no ROS."""
