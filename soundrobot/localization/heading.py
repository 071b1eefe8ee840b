"""Where the microphones were, and which way they faced, at any recent time."""

import bisect
import math
from typing import NamedTuple

from soundrobot.core.odometer import Odometer
from soundrobot.core.records import Odometry

_KEPT = 1000


class Heading(NamedTuple):
    stamp_s: float
    yaw_rad: float  # Continuous
    travelled_m: float


class HeadingHistory:
    """Without odometry the robot counts as still, facing along `odom`'s x axis."""

    def __init__(self) -> None:
        self.odometer = Odometer()
        self._history = [Heading(-math.inf, 0.0, 0.0)]

    @property
    def latest_s(self) -> float:
        return self._history[-1].stamp_s

    def add(self, odometry: Odometry) -> None:
        last = self._history[-1]
        before = self.odometer.pose
        pose = self.odometer.update(odometry)
        follows_on = -math.inf < last.stamp_s <= odometry.stamp_s
        if not follows_on or len(self._history) > 2 * _KEPT:
            self._history = self._history[-_KEPT:] if follows_on else []
        step_m = before.step_to(pose).range_m if follows_on else 0.0
        self._history.append(Heading(odometry.stamp_s, pose.yaw_rad, last.travelled_m + step_m))

    def at(self, time_s: float) -> Heading:
        index = bisect.bisect(self._history, (time_s,))
        if index in (0, len(self._history)):
            return self._history[max(index - 1, 0)]._replace(stamp_s=time_s)
        before, after = self._history[index - 1 : index + 1]
        part = (time_s - before.stamp_s) / (after.stamp_s - before.stamp_s)
        return Heading(*(first + part * (second - first) for first, second in zip(before, after, strict=True)))
