"""Stops the base when `motor_controller` no longer can."""

import math

from soundrobot.core.timeouts import Timeouts
from soundrobot.safety.cancellation import Cancellation, Canceller
from soundrobot.safety.heartbeats import MotorState, WatchdogState

_BRAKE_S = 2.0


class Watchdog:
    """`motor_controller` says that it is about to drive, and waits for the answer. So no motion is ever unwatched."""

    def __init__(self, timeouts: Timeouts, canceller: Canceller) -> None:
        self._timeouts = timeouts
        self._canceller = canceller
        self._motors = MotorState()
        self._heard_s = -math.inf
        self._cancellation: Cancellation | None = None
        self._leaving = False
        self._braked_s = math.inf
        self.fault = ""

    @property
    def watching(self) -> bool:
        return self._motors.driving or self.cancelling

    @property
    def cancelling(self) -> bool:
        return self._cancellation is not None and not self._cancellation.done

    def on_heartbeat(self, motors: MotorState, now_s: float, reaches_driver: bool) -> WatchdogState:
        # A controller that wakes from a hang must come to rest first, and not take up its old motion.
        if not (motors.driving or self._leaving or (self._cancellation and self._cancellation.may_drive)):
            self.fault = ""
        self._motors = motors
        self._heard_s = now_s
        if motors.closing:
            self._give_up(now_s, "motor_controller has ended")
        armed = motors.driving and reaches_driver and not self.fault
        cancellable = armed and motors.goal_id and self._canceller.ready
        return WatchdogState(armed, self.fault, motors.goal_id if cancellable else "")

    def leave(self, now_s: float) -> None:
        self._leaving = True
        self._give_up(now_s, "the watchdog is ending")

    def _give_up(self, now_s: float, reason: str) -> None:
        self.fault = self.fault or reason
        goal_id = self._motors.goal_id
        if goal_id and not (self._cancellation and self._cancellation.goal_id == goal_id):
            self._cancellation = Cancellation(self._canceller, goal_id, now_s)

    def brakes(self, now_s: float) -> bool:
        """Whether to send zero now. After a while it lets go, so that teleop can fetch the robot."""
        silent_s = now_s - self._heard_s if self._motors.driving else 0.0
        if silent_s > self._timeouts.goal_s:
            self._give_up(now_s, "motor_controller fell silent")
        nav2_drives = self._cancellation is not None and self._cancellation.pursue(now_s)
        # Counted from the first zero, as this process may itself have been stalled until now.
        self._braked_s = min(self._braked_s, now_s) if silent_s > self._timeouts.watchdog_s else math.inf
        return nav2_drives or 0 <= now_s - self._braked_s < _BRAKE_S
