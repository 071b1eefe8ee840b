"""What the lidar has seen nearby, including what it has since lost."""

import numpy as np

from soundrobot.bodies.body import Lidar
from soundrobot.core.angles import wrap
from soundrobot.core.poses import Pose
from soundrobot.core.records import Scan
from soundrobot.core.types import Array

_LEAST_REACH_M = 0.7
_SAME_DIRECTION_RAD = np.radians(2.0)
_DROP_OUT_S = 1.0
_BLIND_MARGIN_M = 0.06


class ObstacleMemory:
    """Points are complex (x + iy) and kept in the world, so they stay put as the robot moves."""

    def __init__(self, lidar: Lidar, reach_m: float) -> None:
        """Only what is within `reach_m` of the robot's middle matters."""
        self._blind_m = lidar.blind_m + _BLIND_MARGIN_M
        self._reach_m = reach_m
        self._points: Array = np.zeros(0, complex)
        self._seen_s: Array = np.zeros(0)

    def update(self, scan: Scan, mount: Pose, pose: Pose, now_s: float) -> None:
        lidar = pose.then(mount)
        nearby_m = max(_LEAST_REACH_M, self._reach_m + mount.range_m)
        old = lidar.from_world(self._points)
        looked_at = (np.abs(wrap(np.angle(old)[:, None] - scan.angles_rad)) < _SAME_DIRECTION_RAD).any(axis=1)
        # An obstacle vanishes as it comes close. It is there until a beam sees past it.
        kept = ~looked_at & ((np.abs(old) < self._blind_m) | (now_s - self._seen_s < _DROP_OUT_S))
        new = (scan.ranges_m * np.exp(1j * scan.angles_rad))[scan.ranges_m < nearby_m]
        self._points = np.concatenate([self._points[kept], lidar.to_world(new)])
        self._seen_s = np.concatenate([self._seen_s[kept], np.full(len(new), now_s)])

    def around(self, pose: Pose) -> Array:
        return pose.from_world(self._points)
