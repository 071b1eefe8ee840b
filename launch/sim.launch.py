"""The simulated TurtleBot3 and all its nodes. `ros2 launch soundrobot sim.launch.py --show-args` lists the options."""

from launch import LaunchDescription

from soundrobot_nodes.common.launch_adapter import launch_description


def generate_launch_description() -> LaunchDescription:
    return launch_description("sim")
