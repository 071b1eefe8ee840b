"""Reading and writing rosbag2 bags, with no ROS."""
