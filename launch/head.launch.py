"""The binaural head: in PyBullet, or with `real:=true` beside a real controller."""

from launch import LaunchDescription

from soundrobot_nodes.common.launch_adapter import launch_description


def generate_launch_description() -> LaunchDescription:
    return launch_description("sim", can_be_real=True, robot="head")
