"""Poses on the floor."""

import math
from dataclasses import dataclass

import numpy as np

from soundrobot.core.angles import wrap
from soundrobot.core.types import Array


@dataclass(frozen=True)
class Pose:
    x_m: float = 0.0
    y_m: float = 0.0
    yaw_rad: float = 0.0

    def then(self, step: "Pose") -> "Pose":
        """The pose reached by `step`, which is given in this pose's frame."""
        cos, sin = math.cos(self.yaw_rad), math.sin(self.yaw_rad)
        return Pose(
            self.x_m + cos * step.x_m - sin * step.y_m,
            self.y_m + sin * step.x_m + cos * step.y_m,
            self.yaw_rad + step.yaw_rad,
        )

    def step_to(self, other: "Pose") -> "Pose":
        cos, sin = math.cos(self.yaw_rad), math.sin(self.yaw_rad)
        x_m, y_m = other.x_m - self.x_m, other.y_m - self.y_m
        return Pose(cos * x_m + sin * y_m, cos * y_m - sin * x_m, wrap(other.yaw_rad - self.yaw_rad))

    @property
    def range_m(self) -> float:
        return math.hypot(self.x_m, self.y_m)

    @property
    def bearing_rad(self) -> float:
        return math.atan2(self.y_m, self.x_m)

    def to_world(self, points: Array) -> Array:
        """Points are complex: x + iy."""
        moved: Array = points * np.exp(1j * self.yaw_rad) + complex(self.x_m, self.y_m)
        return moved

    def from_world(self, points: Array) -> Array:
        moved: Array = (points - complex(self.x_m, self.y_m)) * np.exp(-1j * self.yaw_rad)
        return moved


class Odometer:
    """Makes odometry continuous: yaw does not wrap, and a reset does not move the robot."""

    _FASTEST_M_S, _FASTEST_RAD_S, _JITTER_S = 0.6, 3.0, 0.05

    def __init__(self) -> None:
        self.pose = Pose()
        self._reported: tuple[Pose, float] | None = None

    def update(self, reported: Pose, stamp_s: float) -> Pose:
        if self._reported is None:
            self.pose = reported
        else:
            step = self._reported[0].step_to(reported)
            elapsed_s = max(0.0, stamp_s - self._reported[1]) + self._JITTER_S
            if step.range_m <= self._FASTEST_M_S * elapsed_s and abs(step.yaw_rad) <= self._FASTEST_RAD_S * elapsed_s:
                self.pose = self.pose.then(step)
        self._reported = reported, stamp_s
        return self.pose

    def in_odom(self, yaw_rad: float) -> float:
        """A continuous angle, in the frame that the driver now reports."""
        return wrap(yaw_rad - self.pose.yaw_rad + (self._reported[0].yaw_rad if self._reported else 0.0))
