"""An arm whose tip moves in a plane, and a camera that watches it."""

import math

import numpy as np
from pydantic import PositiveFloat

from soundrobot.bodies.actuator import Actuator, MotorSettings, clamp
from soundrobot.bodies.body import Body, Camera, Port
from soundrobot.core.poses import Pose
from soundrobot.core.records import Velocity
from soundrobot.core.settings import Settings
from soundrobot.core.timeouts import Timeouts

BLOCKS = ("block 1", "block 2", "block 3", "block 4")
ARM_STEP_S = 1 / 15
# An arm that is held up must not store a move and then lunge when it comes free.
_LARGEST_LEAD_M = 0.04


class Workspace(Settings):
    x_m: tuple[float, float]
    y_m: tuple[float, float]

    @property
    def middle(self) -> Pose:
        return Pose(sum(self.x_m) / 2, sum(self.y_m) / 2)


class Arm(Body):
    only_simulated = True
    targets = BLOCKS

    kind: str = "arm"
    max_speed_m_s: PositiveFloat
    workspace: Workspace
    camera: Camera

    @property
    def state_port(self) -> Port:
        return Port("tip/pose", "geometry_msgs/msg/PoseStamped")

    @property
    def output_port(self) -> Port:
        return Port("tip/target", "geometry_msgs/msg/PoseStamped")

    def actuator(self, settings: MotorSettings = MotorSettings(), timeouts: Timeouts = Timeouts()) -> "TipActuator":
        return TipActuator(self, timeouts)


class TipActuator(Actuator[Pose]):
    """Each target is only one step ahead, so the arm halts by itself if no other follows."""

    state_name = "tip pose"

    def __init__(self, body: Arm, timeouts: Timeouts) -> None:
        super().__init__(timeouts)
        self._body = body
        self._target: Pose | None = None
        self._sent_s = -math.inf

    def _output(self, wanted: Velocity, now_s: float) -> Pose | None:
        if self._inputs.stale(now_s):
            self._target = None
            return None
        tip = self._state.pose
        start = self._target or tip
        elapsed_s = float(np.clip(now_s - self._sent_s, 0, ARM_STEP_S))
        self._sent_s = now_s
        workspace = self._body.workspace
        self._target = Pose(
            self._along(start.x_m, tip.x_m, wanted.forward_m_s, elapsed_s, workspace.x_m),
            self._along(start.y_m, tip.y_m, wanted.left_m_s, elapsed_s, workspace.y_m),
        )
        return self._target

    def _along(
        self, start_m: float, tip_m: float, speed_m_s: float, elapsed_s: float, limits_m: tuple[float, float]
    ) -> float:
        wanted_m = start_m + clamp(speed_m_s, self._body.max_speed_m_s) * elapsed_s
        # A tip that starts outside the workspace comes back with no jump.
        return tip_m + clamp(min(max(wanted_m, limits_m[0]), limits_m[1]) - tip_m, _LARGEST_LEAD_M)
