"""A robot's dimensions and limits, from its config file."""

from pathlib import Path

from pydantic import PositiveFloat

from soundrobot.core import paths
from soundrobot.core.settings import Settings, load

TICK_S = 0.05  # The driver's odometry period. Every controller runs at it.


class Footprint(Settings):
    front_m: PositiveFloat
    rear_m: PositiveFloat
    half_width_m: PositiveFloat


class Wheels(Settings):
    radius_m: PositiveFloat
    separation_m: PositiveFloat


class Camera(Settings):
    forward_m: float
    height_m: PositiveFloat
    width_deg: PositiveFloat
    height_deg: PositiveFloat


class Lidar(Settings):
    forward_m: float
    height_m: PositiveFloat
    blind_m: PositiveFloat


class Body(Settings):
    array: str
    array_height_m: PositiveFloat
    commands: tuple[str, ...]
    max_speed_m_s: PositiveFloat
    max_turn_rad_s: PositiveFloat
    max_acceleration_m_s2: PositiveFloat
    max_turn_acceleration_rad_s2: PositiveFloat
    footprint: Footprint
    wheels: Wheels
    camera: Camera
    lidar: Lidar


def load_body(name: str | Path = "turtlebot") -> Body:
    return load(Body, paths.find(name, "robot", "config/robots", ".yaml"))
