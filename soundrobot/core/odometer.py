"""Makes odometry continuous: yaw does not wrap, and a reset does not move the robot."""

import math
from dataclasses import dataclass

from soundrobot.core.angles import wrap
from soundrobot.core.poses import Pose
from soundrobot.core.records import Odometry

# How much a robot's velocity may seem to change from one message to the next
_SUDDEN_M_S = 0.6
_SUDDEN_RAD_S = 3.0
_JITTER_S = 0.05


@dataclass(frozen=True)
class _Step:
    change: Pose
    elapsed_s: float

    def continues(self, earlier: "_Step") -> bool:
        scale = self.elapsed_s / earlier.elapsed_s
        now = self.change
        before = earlier.change
        off_m = math.hypot(now.x_m - scale * before.x_m, now.y_m - scale * before.y_m)
        off_rad = abs(now.yaw_rad - scale * before.yaw_rad)
        return off_m <= _SUDDEN_M_S * self.elapsed_s and off_rad <= _SUDDEN_RAD_S * self.elapsed_s


_REST = _Step(Pose(), 1.0)


class Odometer:
    """A reset is a step unlike those on both sides of it, so a robot may be of any speed."""

    def __init__(self) -> None:
        self.pose = Pose()
        self._reported: Odometry | None = None
        self._last = _REST
        self._doubted: _Step | None = None

    def update(self, odometry: Odometry) -> Pose:
        if self._reported is None or odometry.absolute or odometry.joints_rad:
            self.pose = odometry.pose
        else:
            elapsed_s = max(0.0, odometry.stamp_s - self._reported.stamp_s) + _JITTER_S
            self._take(_Step(self._reported.pose.step_to(odometry.pose), elapsed_s))
        self._reported = odometry
        return self.pose

    def _take(self, step: _Step) -> None:
        if step.continues(_REST) or step.continues(self._last):
            self.pose = self.pose.then(step.change)
        elif self._doubted and step.continues(self._doubted):
            self.pose = self.pose.then(self._doubted.change).then(step.change)
        else:
            self._doubted = step
            return
        self._last = step
        self._doubted = None

    def in_odom(self, yaw_rad: float) -> float:
        """A continuous angle, in the frame that the driver now reports."""
        return wrap(yaw_rad - self.pose.yaw_rad + (self._reported.pose.yaw_rad if self._reported else 0.0))
