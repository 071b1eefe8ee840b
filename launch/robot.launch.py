"""The nodes, beside a real TurtleBot3's `turtlebot3_bringup` and camera. `--show-args` lists the options."""

from launch import LaunchDescription

from soundrobot_nodes.common.launch_adapter import launch_description


def generate_launch_description() -> LaunchDescription:
    return launch_description("robot")
