"""Reading and writing rosbag2 bags, with no ROS."""

SUFFIXES = (".db3", ".mcap", ".bag")
