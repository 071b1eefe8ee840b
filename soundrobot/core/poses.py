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
        cos = math.cos(self.yaw_rad)
        sin = math.sin(self.yaw_rad)
        return Pose(
            self.x_m + cos * step.x_m - sin * step.y_m,
            self.y_m + sin * step.x_m + cos * step.y_m,
            self.yaw_rad + step.yaw_rad,
        )

    def toward(self, azimuth_rad: float, distance_m: float) -> "Pose":
        """The pose reached by turning, and then going straight on."""
        return self.then(Pose(yaw_rad=azimuth_rad)).then(Pose(distance_m))

    def step_to(self, other: "Pose") -> "Pose":
        cos = math.cos(self.yaw_rad)
        sin = math.sin(self.yaw_rad)
        x_m = other.x_m - self.x_m
        y_m = other.y_m - self.y_m
        return Pose(cos * x_m + sin * y_m, cos * y_m - sin * x_m, wrap(other.yaw_rad - self.yaw_rad))

    @property
    def place(self) -> complex:
        return complex(self.x_m, self.y_m)

    @property
    def range_m(self) -> float:
        return math.hypot(self.x_m, self.y_m)

    @property
    def bearing_rad(self) -> float:
        return math.atan2(self.y_m, self.x_m)

    def to_world(self, points: Array) -> Array:
        """Points are complex: x + iy."""
        moved: Array = points * np.exp(1j * self.yaw_rad) + self.place
        return moved

    def from_world(self, points: Array) -> Array:
        moved: Array = (points - self.place) * np.exp(-1j * self.yaw_rad)
        return moved
