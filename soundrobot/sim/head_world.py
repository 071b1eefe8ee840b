"""A head on a stand, whose neck follows joint targets as a trajectory controller does."""

import numpy as np

from soundrobot.bodies.body import Head
from soundrobot.core.poses import Pose
from soundrobot.core.records import JointTargets, Odometry
from soundrobot.core.types import Array
from soundrobot.sim.layouts import Layout
from soundrobot.sim.looks import Looks
from soundrobot.sim.stage import Stage

_NECK = 0
_NECK_TORQUE_N_M = 2.0


class HeadWorld(Stage):
    body: Head
    urdf = "head.urdf"

    def __init__(self, body: Head, layout: Layout, looks: Looks, window: bool = False) -> None:
        self.body = body
        super().__init__(layout, looks, window)

    def _add_robot(self) -> None:
        self._robot = self._load_urdf(fixed=True)
        self.pose, self._speed_rad_s = Pose(), 0.0

    def drive(self, output: JointTargets) -> None:
        target_rad = output.positions_rad[self.body.yaw_joint]
        speed_rad_s = min(self.body.max_turn_rad_s, abs(target_rad - self.pose.yaw_rad) / output.duration_s)
        self._bullet.setJointMotorControl2(
            self._robot,
            _NECK,
            self._bullet.POSITION_CONTROL,
            targetPosition=target_rad,
            positionGain=0.5,
            force=_NECK_TORQUE_N_M,
            maxVelocity=max(speed_rad_s, 0.01),
        )

    def tick(self) -> None:
        super().tick()
        yaw_rad, self._speed_rad_s, *_ = self._bullet.getJointState(self._robot, _NECK)
        self.pose = Pose(yaw_rad=yaw_rad)

    def odometry(self) -> Odometry:
        joints_rad = {**dict.fromkeys(self.body.joints, 0.0), self.body.yaw_joint: self.pose.yaw_rad}
        return Odometry(self.pose, self.now_s, joints_rad)

    @property
    def at_rest(self) -> bool:
        return bool(abs(self._speed_rad_s) < 0.005)

    def views(self, pixels: tuple[int, int]) -> tuple[Array, Array]:
        ears = np.array([0, 0, self.body.array_height_m])
        return self.picture(np.array([-2.2, 0, 3.6]), ears / 2, 55, pixels), self.picture(
            ears + np.array([0.5, 0, 0.1]), ears, 35, (128, 96)
        )
