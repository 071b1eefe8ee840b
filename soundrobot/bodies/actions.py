"""The action rules of Robot Sound Interpretation: an action nudges the desired speed and heading, or the tip."""

import numpy as np

from soundrobot.bodies.actuator import clamp
from soundrobot.bodies.arm import ARM_STEP_S, Arm
from soundrobot.bodies.base import Base
from soundrobot.bodies.body import TICK_S
from soundrobot.core.poses import Pose
from soundrobot.core.records import Velocity
from soundrobot.core.types import Array

TICKS_A_STEP = 3
STEP_S = TICKS_A_STEP * TICK_S
SPEED_STEP_M_S = 0.05
HEADING_STEP_RAD = 0.15
TIP_STEP_M = 0.01
_TRAINED_M_S = 0.26  # What was learnt at this speed would overshoot on a faster base.
_HEADING_GAIN_PER_S = 5.0
# A robot that is held up must not store a turn and then spin when it comes free.
_LARGEST_LEAD_RAD = 0.5


class ActionRule:
    """Yaw is continuous here, as an `Odometer` gives it."""

    def __init__(self, body: Base, yaw_rad: float) -> None:
        self._max_speed_m_s = min(body.max_speed_m_s, _TRAINED_M_S)
        self._first_yaw_rad = yaw_rad
        self.speed_m_s = 0.0
        self.heading_rad = yaw_rad

    @property
    def state(self) -> Array:
        return np.array([self.speed_m_s, self.heading_rad - self._first_yaw_rad], np.float32)

    def apply(self, action: Array, yaw_rad: float) -> None:
        faster, left = np.clip(action, -1, 1).tolist()
        self.speed_m_s = clamp(self.speed_m_s + SPEED_STEP_M_S * faster, self._max_speed_m_s)
        self.heading_rad = yaw_rad + clamp(self.heading_rad + HEADING_STEP_RAD * left - yaw_rad, _LARGEST_LEAD_RAD)

    def velocity(self, yaw_rad: float) -> Velocity:
        return Velocity(self.speed_m_s, _HEADING_GAIN_PER_S * (self.heading_rad - yaw_rad))


def tip_velocity(action: Array) -> Velocity:
    forward_m_s, left_m_s = (np.clip(action, -1, 1) * TIP_STEP_M / ARM_STEP_S).tolist()
    return Velocity(forward_m_s, left_m_s=left_m_s)


def tip_state(body: Arm, tip: Pose) -> Array:
    """From the middle of the workspace."""
    offset = body.workspace.middle.step_to(tip)
    return np.array([offset.x_m, offset.y_m], np.float32)
