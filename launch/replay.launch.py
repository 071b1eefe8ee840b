"""A bag's inputs through the live nodes: `ros2 launch soundrobot replay.launch.py bag:=my_bag`."""

from launch import LaunchDescription

from soundrobot_nodes.common.launch_adapter import launch_description


def generate_launch_description() -> LaunchDescription:
    return launch_description("replay")
