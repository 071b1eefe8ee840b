"""A robot's dimensions and limits, from its config file."""

import math
from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import Field, PositiveFloat, model_validator

from soundrobot.core.commands import BLOCKS, SHAPES
from soundrobot.core.poses import Pose
from soundrobot.core.settings import Settings, read_named, validate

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


class Workspace(Settings):
    x_m: tuple[float, float]
    y_m: tuple[float, float]

    @property
    def middle(self) -> Pose:
        return Pose(sum(self.x_m) / 2, sum(self.y_m) / 2)


class Body(Settings):
    targets: ClassVar[tuple[str, ...]] = ()  # What `go_to` can name
    model: str = "turtlebot"
    vocabulary: str = "default"
    array: str
    array_height_m: PositiveFloat
    talker_elevation_deg: float = Field(default=0.0, ge=0, le=70)
    commands: tuple[str, ...]
    max_turn_rad_s: PositiveFloat
    max_yaw_deg: PositiveFloat = math.inf
    home_after_s: PositiveFloat = math.inf

    @property
    def max_yaw_rad(self) -> float:
        return math.radians(self.max_yaw_deg)


class Base(Body):
    """Two wheels, a camera and a lidar."""

    targets = SHAPES
    kind: Literal["base"]
    max_speed_m_s: PositiveFloat
    max_acceleration_m_s2: PositiveFloat
    max_turn_acceleration_rad_s2: PositiveFloat
    footprint: Footprint
    wheels: Wheels
    camera: Camera
    lidar: Lidar


class Head(Body):
    kind: Literal["head"]
    max_yaw_deg: float = Field(gt=0, lt=180)
    controller: str = Field(pattern=r"^[A-Za-z]\w*$")
    joints: tuple[str, ...]
    yaw_joint: str

    @model_validator(mode="after")
    def _has_its_yaw_joint(self) -> "Head":
        if self.yaw_joint not in self.joints:
            raise ValueError(f"yaw_joint '{self.yaw_joint}' must be one of joints")
        return self


class Arm(Body):
    """A tip that moves in a plane, and a camera that watches it."""

    targets = BLOCKS
    kind: Literal["arm"]
    max_speed_m_s: PositiveFloat
    max_turn_rad_s: float = 0.0
    workspace: Workspace
    camera: Camera


def read_body(name: str | Path) -> tuple[dict[str, Any], Path | str]:
    return read_named(name, "robot", "config/robots")


def load_body(name: str | Path) -> Base | Head | Arm:
    values, path = read_body(name)
    if values.get("kind") == "arm":
        return validate(Arm, values, path)
    return validate(Head, values, path) if values.get("kind") == "head" else validate(Base, values, path)


def load_base(name: str | Path = "turtlebot") -> Base:
    return validate(Base, *read_body(name))
