"""The ROS graph as plain data: topics, decoding, and the supervisor."""
