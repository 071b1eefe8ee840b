"""The last word on what a head's neck does: its limits and time-outs."""

from soundrobot.bodies.actions import clamp
from soundrobot.bodies.body import Head
from soundrobot.bodies.wheels import Actuator, MotorSettings
from soundrobot.core.records import STILL, JointTargets, Odometry, Scan, Velocity

# Each target is only this far ahead, so the neck halts by itself if no other follows.
_HORIZON_S = 0.15


class NeckMotors(Actuator):
    def __init__(self, body: Head, settings: MotorSettings) -> None:
        super().__init__(settings, {"joint states": settings.odometry_timeout_s})
        self._body = body
        self._wanted: Velocity | None = None
        self._joints_rad: dict[str, float] = {}
        self._held_rad: dict[str, float] = {}

    def on_motion(self, wanted: Velocity, now_s: float) -> None:
        if self._wanted is None:
            # Following the other joints as they are read would let them sag.
            self._held_rad = self._joints_rad
        self._wanted = wanted
        self._inputs.arrived("motion", now_s)

    def on_odometry(self, odometry: Odometry, now_s: float) -> None:
        self._joints_rad = odometry.joints_rad
        self._inputs.arrived("joint states", now_s)

    def on_scan(self, scan: Scan, now_s: float) -> None:
        """A head has nothing to run into."""

    def command(self, now_s: float, held: bool = False) -> JointTargets | None:
        """Where the joints should go next, or None to leave them be."""
        stale = self._inputs.stale(now_s)
        self.held_by = self.silent_senses(now_s)
        wanted, body = STILL if held and self._wanted else self._wanted, self._body
        if stale or wanted == STILL:
            self._wanted = None
        if stale or wanted is None:
            return None
        yaw_rad = self._joints_rad[body.yaw_joint]
        step_rad = clamp(wanted.turn_rad_s, body.max_turn_rad_s) * _HORIZON_S
        # A neck that starts beyond the limit comes back at its own speed, with no jump.
        target_rad = clamp(yaw_rad + step_rad, max(body.max_yaw_rad, abs(yaw_rad)))
        return JointTargets({**self._joints_rad, **self._held_rad, body.yaw_joint: target_rad}, _HORIZON_S)

    def halt(self) -> None:
        """The last target already ends at rest."""
