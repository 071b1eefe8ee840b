"""Which way the microphones faced, at any recent time."""

import math
from collections import deque

import numpy as np

from soundrobot.core.poses import Odometer
from soundrobot.core.records import Odometry

_KEPT = 400


class HeadingHistory:
    """Without odometry the robot counts as still, facing along `odom`'s x axis."""

    def __init__(self) -> None:
        self.odometer = Odometer()
        self._stamps_s: deque[float] = deque(maxlen=_KEPT)
        self._yaws_rad: deque[float] = deque(maxlen=_KEPT)

    @property
    def latest_s(self) -> float:
        return self._stamps_s[-1] if self._stamps_s else -math.inf

    def add(self, odometry: Odometry) -> None:
        if odometry.stamp_s < self.latest_s:
            self._stamps_s.clear()
            self._yaws_rad.clear()
        self._stamps_s.append(odometry.stamp_s)
        self._yaws_rad.append(self.odometer.update(odometry.pose, odometry.stamp_s).yaw_rad)

    def at(self, time_s: float) -> float:
        """Continuous yaw."""
        return float(np.interp(time_s, self._stamps_s, self._yaws_rad)) if self._stamps_s else 0.0
