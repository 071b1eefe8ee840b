"""From a box in the picture to a place on the floor."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from soundrobot.bodies.body import Camera
from soundrobot.core.types import Array
from soundrobot.vision.finder import Sighting

_FARTHEST_M = 3.5
_PITCH_ERROR_RAD = math.radians(2.0)
_NOT_ITS_FOOT_RAD = math.radians(6.0)
_BEAM_RAD = math.radians(1.0)
_TOO_TALL = 1.38  # Times the size that its finder expects
_TOO_WIDE = 1.85  # A cube is 1.41 wide across its corners.
_OVERHANG = 0.15  # Of its radius
_HARMLESS_FOOT_M = 0.07  # A cone's reaches this far beyond its tip.
_EDGE = 0.03
_LARGE = 0.35  # Of the picture's height


@dataclass(frozen=True)
class Glimpse:
    """A sighting, placed from the camera."""

    sighting: Sighting
    bearing_rad: float
    distance_m: float  # To its surface
    radius_m: float
    too_large: bool
    by_lidar: bool

    @property
    def centre(self) -> complex:
        return cmath.rect(self.distance_m + self.radius_m, self.bearing_rad)

    @property
    def sure(self) -> bool:
        return self.sighting.sure and not self.too_large

    @property
    def is_cut_at_one_side(self) -> bool:
        return (self.sighting.box.left < _EDGE) != (self.sighting.box.right > 1 - _EDGE)

    @property
    def fills_the_view(self) -> bool:
        return self.sighting.box.height > _LARGE


def place(sighting: Sighting, camera: Camera, obstacles: Array) -> Glimpse:
    """The lidar is exact, but misses what is low, or wider at the floor. So the box's foot counts if it is nearer."""
    box = sighting.box
    across, down = (2 * math.tan(math.radians(view_deg) / 2) for view_deg in (camera.width_deg, camera.height_deg))
    left_rad, right_rad = (math.atan((0.5 - side) * across) for side in (box.left, box.right))
    bearing_rad = (left_rad + right_rad) / 2
    half_rad = (left_rad - right_rad) / 2
    foot_rad = math.atan((box.bottom - 0.5) * down * math.cos(bearing_rad))

    off_rad = np.abs(np.angle(obstacles) - bearing_rad)
    # At the box's sides, a return from far nearer than its foot is from something else.
    could_be_it = np.arctan2(camera.height_m, np.abs(obstacles)) < foot_rad + _NOT_ITS_FOOT_RAD
    within = (off_rad < 0.4 * half_rad + _BEAM_RAD / 2) | ((off_rad < half_rad + _BEAM_RAD) & could_be_it)
    lidar_m = float(np.abs(obstacles[within]).min(initial=_FARTHEST_M))
    floor_m = _on_the_floor_m(camera, foot_rad)
    # A ball or a bowl reaches out beyond its foot.
    overhang_m = _OVERHANG * floor_m * math.tan(half_rad)
    by_lidar = lidar_m < _on_the_floor_m(camera, foot_rad - _PITCH_ERROR_RAD) + _HARMLESS_FOOT_M
    if sighting.size_m:  # A tilted camera misplaces the foot, but not the height.
        by_lidar |= 1 / _TOO_TALL < lidar_m * box.height * down / sighting.size_m < _TOO_TALL and lidar_m < 2 * floor_m
    distance_m = lidar_m if by_lidar else floor_m - overhang_m

    depth_m = min(lidar_m, floor_m) * math.cos(bearing_rad)
    least_size_m = depth_m * max(box.height * down / _TOO_TALL, box.width * across / _TOO_WIDE)
    too_large = sighting.size_m is not None and least_size_m > sighting.size_m
    return Glimpse(sighting, bearing_rad, distance_m, min(distance_m * math.tan(half_rad), 0.15), too_large, by_lidar)


def _on_the_floor_m(camera: Camera, below_rad: float) -> float:
    return camera.height_m / math.tan(below_rad) if below_rad > 0 else math.inf
