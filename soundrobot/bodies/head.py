"""A head whose neck is turned by ros2_control's JointTrajectoryController."""

import math

from pydantic import Field, PositiveFloat, model_validator

from soundrobot.bodies.actuator import Actuator, MotorSettings, clamp
from soundrobot.bodies.body import TICK_S, Body, Port
from soundrobot.core.records import STILL, JointTargets, Velocity
from soundrobot.core.timeouts import Timeouts

# Each target is only this far ahead, so the neck halts by itself if no other follows.
_HORIZON_S = 0.25
# At each message the controller starts a new cubic from where the neck is. A servo that lags must get going first.
_RENEWAL_S = 0.2
_CUBIC_PEAK = 1.5  # Its highest speed, over its mean
_LARGEST_LEAD_S = 0.5  # Of the wanted motion. A neck that is held up must not store a turn.


class Head(Body):
    kind: str = "head"
    max_turn_rad_s: PositiveFloat
    max_yaw_deg: float = Field(gt=0, lt=180)
    controller: str = Field(pattern=r"^[A-Za-z]\w*$")
    joints: tuple[str, ...]
    yaw_joint: str

    @model_validator(mode="after")
    def _has_its_yaw_joint(self) -> "Head":
        if self.yaw_joint not in self.joints:
            raise ValueError(f"yaw_joint '{self.yaw_joint}' must be one of joints")
        return self

    @property
    def state_port(self) -> Port:
        return Port("joint_states", "sensor_msgs/msg/JointState", self.joints, self.yaw_joint)

    @property
    def output_port(self) -> Port:
        return Port(f"{self.controller}/joint_trajectory", "trajectory_msgs/msg/JointTrajectory")

    def actuator(self, settings: MotorSettings, timeouts: Timeouts) -> "NeckActuator":
        return NeckActuator(self, timeouts)


class NeckActuator(Actuator[JointTargets]):
    state_name = "joint states"

    def __init__(self, body: Head, timeouts: Timeouts) -> None:
        super().__init__(timeouts)
        self._body = body
        self._targets_rad: dict[str, float] = {}  # Empty at rest
        self._turn_rad_s = 0.0
        self._sent_s = -math.inf

    def _output(self, wanted: Velocity, now_s: float) -> JointTargets | None:
        # A cubic that turns the neck round would pass its speed limit, so it halts first.
        if wanted == STILL or wanted.turn_rad_s * self._turn_rad_s < 0:
            return self._halted(now_s)
        if 0 <= now_s - self._sent_s < _RENEWAL_S - TICK_S / 2:
            return None
        body = self._body
        yaw_rad = self._state.pose.yaw_rad
        # Following the other joints as they are read would let them sag.
        targets_rad = self._targets_rad or self._state.joints_rad
        # Going on from the last target makes up for a servo's lag and deadband.
        step_rad = targets_rad[body.yaw_joint] + wanted.turn_rad_s * _RENEWAL_S - yaw_rad
        longest_rad = min(abs(wanted.turn_rad_s) * _LARGEST_LEAD_S, body.max_turn_rad_s * _HORIZON_S / _CUBIC_PEAK)
        # A neck that starts beyond the limit comes back at its own speed, with no jump.
        target_rad = clamp(yaw_rad + clamp(step_rad, longest_rad), max(body.max_yaw_rad, abs(yaw_rad)))
        self._targets_rad = {**targets_rad, body.yaw_joint: target_rad}
        self._turn_rad_s = wanted.turn_rad_s
        self._sent_s = now_s
        return JointTargets(self._targets_rad, _HORIZON_S)

    def _halted(self, now_s: float) -> JointTargets | None:
        """Where the neck's place is not known, the last target will do."""
        targets_rad = self._targets_rad
        self._targets_rad = {}
        self._turn_rad_s = 0.0
        if not targets_rad or self.silent_senses(now_s):
            return None
        self._sent_s = now_s
        return JointTargets({**targets_rad, self._body.yaw_joint: self._state.pose.yaw_rad}, _HORIZON_S)
