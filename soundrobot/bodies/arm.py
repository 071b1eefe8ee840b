"""The last word on where an arm's tip goes: its workspace, its speed and its time-outs."""

import math

import numpy as np

from soundrobot.bodies.actions import ARM_STEP_S, clamp
from soundrobot.bodies.body import Arm
from soundrobot.bodies.wheels import Actuator, MotorSettings
from soundrobot.core.poses import Pose
from soundrobot.core.records import STILL, Odometry, Scan, Velocity

# An arm that is held up must not store a move and then lunge when it comes free.
_LARGEST_LEAD_M = 0.04


class ArmMotors(Actuator):
    """Each target is only one step ahead, so the arm halts by itself if no other follows."""

    def __init__(self, body: Arm, settings: MotorSettings) -> None:
        super().__init__(settings, {"tip pose": settings.odometry_timeout_s})
        self._body = body
        self._wanted: Velocity | None = None
        self._tip = Pose()
        self._target: Pose | None = None
        self._sent_s = -math.inf

    def on_motion(self, wanted: Velocity, now_s: float) -> None:
        self._wanted = wanted
        self._inputs.arrived("motion", now_s)

    def on_odometry(self, odometry: Odometry, now_s: float) -> None:
        self._tip = odometry.pose
        self._inputs.arrived("tip pose", now_s)

    def on_scan(self, scan: Scan, now_s: float) -> None:
        """The tip's plane is above everything on the table."""

    def command(self, now_s: float, held: bool = False) -> Pose | None:
        """Where the tip should go next, or None to leave it be."""
        self.held_by = self.silent_senses(now_s)
        wanted, start = STILL if held and self._wanted else self._wanted, self._target or self._tip
        if self._inputs.stale(now_s) or wanted is None:
            self._wanted = self._target = None
            return None
        elapsed_s, self._sent_s = float(np.clip(now_s - self._sent_s, 0, ARM_STEP_S)), now_s
        workspace = self._body.workspace
        self._target = Pose(
            self._along(start.x_m, self._tip.x_m, wanted.forward_m_s, elapsed_s, workspace.x_m),
            self._along(start.y_m, self._tip.y_m, wanted.left_m_s, elapsed_s, workspace.y_m),
        )
        return self._target

    def halt(self) -> None:
        """The last target is already a place of rest."""

    def _along(
        self, start_m: float, tip_m: float, speed_m_s: float, elapsed_s: float, limits_m: tuple[float, float]
    ) -> float:
        wanted_m = start_m + clamp(speed_m_s, self._body.max_speed_m_s) * elapsed_s
        # A tip that starts outside the workspace comes back with no jump.
        return tip_m + clamp(min(max(wanted_m, limits_m[0]), limits_m[1]) - tip_m, _LARGEST_LEAD_M)
