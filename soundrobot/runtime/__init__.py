"""The parts put together: as a ROS graph, or in one process."""
