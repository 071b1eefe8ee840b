"""Hearing alone, for a robot of your own: `ros2 launch soundrobot hearing.launch.py array:=respeaker`."""

from launch import LaunchDescription

from soundrobot_nodes.common.launch_adapter import launch_description


def generate_launch_description() -> LaunchDescription:
    return launch_description("robot", robot="ears")
