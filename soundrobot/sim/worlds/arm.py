"""A Kuka iiwa at a table. Its joints follow a tip target through inverse kinematics, as its own controller would."""

import math

import numpy as np

from soundrobot.bodies.arm import Arm
from soundrobot.bodies.body import TICK_S
from soundrobot.core.poses import Pose
from soundrobot.core.records import Odometry
from soundrobot.core.types import Array
from soundrobot.sim.scenery.layouts import Layout, table
from soundrobot.sim.scenery.looks import TABLE, Looks
from soundrobot.sim.worlds import bullet
from soundrobot.sim.worlds.stage import Stage

ARM_CAMERA_PIXELS = (80, 80)
_MODEL = "kuka_iiwa/kuka_with_gripper2.sdf"
_FLANGE = 6
_FLANGE_HEIGHT_M = 0.33  # The fingers then clear the blocks.
_JOINTS = tuple(range(_FLANGE + 1))
_ELBOW_UP_RAD = (0.0, 0.6, 0.0, -1.4, 0.0, 1.1, 0.0)
_DOWNWARD = (0.0, 1.0, 0.0, 0.0)
_TORQUE_N_M = 300.0


class ArmWorld(Stage):
    simulates = Arm
    body: Arm
    tip: Pose

    def __init__(self, body: Arm, layout: Layout, looks: Looks, window: bool = False, tick_s: float = TICK_S) -> None:
        self.tick_s = tick_s
        self._robot: int | None = None
        super().__init__(body, layout, looks, window)

    @staticmethod
    def task_layout(body: Arm, rng: np.random.Generator) -> Layout:
        return table(rng, body)

    @staticmethod
    def usual_looks(layout: Layout, rng: np.random.Generator) -> Looks:
        return TABLE

    def reset(self, layout: Layout, looks: Looks) -> None:
        """Loading the arm takes longer than an episode, so only the blocks are moved."""
        if self._robot is None:
            super().reset(layout, looks)
        self.layout = layout
        self.ticks = 0
        self._scenery.move(layout.things)
        self.place(layout.tip or Pose())

    def _add_robot(self) -> None:
        client = self._bullet
        self._robot = bullet.load_bundled(client, _MODEL)
        self.pose = Pose()
        centre_of_mass = client.getDynamicsInfo(self._robot, -1)[3]
        client.resetBasePositionAndOrientation(self._robot, centre_of_mass, [0, 0, 0, 1])
        for link in range(-1, client.getNumJoints(self._robot)):
            client.setCollisionFilterGroupMask(self._robot, link, 0, 0)

    def place(self, tip: Pose) -> None:
        # The fingers drift a little, and the last episode must leave no trace in this one.
        for joint in range(len(_JOINTS), self._bullet.getNumJoints(self._robot)):
            self._bullet.resetJointState(self._robot, joint, 0.0)
        angles_rad: tuple[float, ...] = _ELBOW_UP_RAD
        for _ in range(6):
            for joint, angle_rad in zip(_JOINTS, angles_rad, strict=True):
                self._bullet.resetJointState(self._robot, joint, angle_rad)
            angles_rad = self._angles_for(tip)
        self.drive(tip)
        self.tip = self._measured_tip()
        self._speed_m_s = 0.0

    def drive(self, output: Pose) -> None:
        self._bullet.setJointMotorControlArray(
            self._robot,
            _JOINTS,
            self._bullet.POSITION_CONTROL,
            targetPositions=self._angles_for(output),
            positionGains=[0.4] * len(_JOINTS),
            forces=[_TORQUE_N_M] * len(_JOINTS),
        )

    def tick(self) -> None:
        super().tick()
        before = self.tip
        self.tip = self._measured_tip()
        self._speed_m_s = before.step_to(self.tip).range_m / self.tick_s

    def odometry(self) -> Odometry:
        return Odometry(self.tip, self.now_s, absolute=True)

    @property
    def at_rest(self) -> bool:
        return self._speed_m_s < 0.005

    def offset(self, block: str) -> Pose:
        """Of the tip, from the middle of the block."""
        return next(thing.pose for thing in self.layout.things if thing.name == block).step_to(self.tip)

    def camera(self) -> Array:
        return self._from_the_camera(ARM_CAMERA_PIXELS)

    def column_of(self, place: Pose) -> float:
        """Where something on the table is in the picture, from 0 at the left to 1."""
        eye, centre = self._sight_line()
        depth_m = (np.array([place.x_m, place.y_m, 0]) - eye) @ (centre - eye) / np.linalg.norm(centre - eye)
        return float(0.5 + place.y_m / depth_m / math.tan(math.radians(self.body.camera.width_deg / 2)) / 2)

    def overview(self) -> tuple[Array, Array, float]:
        return np.array([1.45, -0.75, 0.85]), np.array([0.42, 0, 0.27]), 42

    def inset(self) -> Array:
        return self._from_the_camera((160, 160))

    def _from_the_camera(self, pixels: tuple[int, int]) -> Array:
        return self.picture(*self._sight_line(), self.body.camera.height_deg, pixels)

    def _sight_line(self) -> tuple[Array, Array]:
        camera = self.body.camera
        return np.array([camera.forward_m, 0, camera.height_m]), np.array([self.body.workspace.middle.x_m, 0, 0])

    def _angles_for(self, tip: Pose) -> tuple[float, ...]:
        flange = [tip.x_m, tip.y_m, _FLANGE_HEIGHT_M]
        return tuple(self._bullet.calculateInverseKinematics(self._robot, _FLANGE, flange, _DOWNWARD)[: len(_JOINTS)])

    def _measured_tip(self) -> Pose:
        """The gripper points straight down, so its tip is under the flange."""
        x_m, y_m, _ = self._bullet.getLinkState(self._robot, _FLANGE, computeForwardKinematics=True)[4]
        return Pose(x_m, y_m)
