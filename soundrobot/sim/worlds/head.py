"""A head on a stand, whose neck follows joint targets as a trajectory controller does."""

import math

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from soundrobot.bodies.head import Head
from soundrobot.core.poses import Pose
from soundrobot.core.records import JointTargets, Odometry
from soundrobot.core.types import Array
from soundrobot.sim.worlds.stage import Stage

_NECK = 0
_CONTROL_S = 0.01


class NeckServo:
    """At each message, ros2_control starts a new cubic from the measured state. The servo lags, and has a deadband."""

    def __init__(self, lag_s: float = 0.1, deadband_rad: float = math.radians(0.3)) -> None:
        self._lag_s = max(lag_s, _CONTROL_S)
        self._deadband_rad = deadband_rad
        self.yaw_rad = self.speed_rad_s = 0.0
        self.follow(0.0, _CONTROL_S)

    def follow(self, target_rad: float, duration_s: float) -> None:
        self._cubic = CubicHermiteSpline([0, duration_s], [self.yaw_rad, target_rad], [self.speed_rad_s, 0])
        self._duration_s = duration_s
        self._elapsed_s = 0.0

    def advance(self, seconds: float) -> None:
        for _ in range(round(seconds / _CONTROL_S)):
            self._elapsed_s = min(self._elapsed_s + _CONTROL_S, self._duration_s)
            error_rad = float(self._cubic(self._elapsed_s)) - self.yaw_rad
            self.speed_rad_s = error_rad / self._lag_s if abs(error_rad) > self._deadband_rad else 0.0
            self.yaw_rad += self.speed_rad_s * _CONTROL_S


class HeadWorld(Stage):
    simulates = Head
    body: Head
    urdf = "head.urdf"

    def _add_robot(self) -> None:
        self._robot = self._load_urdf(fixed=True)
        self.pose = Pose()
        self._servo = NeckServo()

    def drive(self, output: JointTargets) -> None:
        self._servo.follow(output.positions_rad[self.body.yaw_joint], output.duration_s)

    def tick(self) -> None:
        super().tick()
        self._servo.advance(self.tick_s)
        self._bullet.resetJointState(self._robot, _NECK, self._servo.yaw_rad)
        self.pose = Pose(yaw_rad=self._servo.yaw_rad)

    def odometry(self) -> Odometry:
        joints_rad = {**dict.fromkeys(self.body.joints, 0.0), self.body.yaw_joint: self.pose.yaw_rad}
        return Odometry(self.pose, self.now_s, joints_rad)

    @property
    def at_rest(self) -> bool:
        return bool(abs(self._servo.speed_rad_s) < 0.005)

    def overview(self) -> tuple[Array, Array, float]:
        return np.array([-2.2, 0, 3.6]), np.array([0, 0, self.body.array_height_m / 2]), 55

    def inset(self) -> Array:
        ears = np.array([0, 0, self.body.array_height_m])
        return self.picture(ears + np.array([0.5, 0, 0.1]), ears, 35, (128, 96))
