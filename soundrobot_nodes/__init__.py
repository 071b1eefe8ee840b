"""The rclpy nodes. Each converts, calls and publishes."""
