"""Whether the motors may run at all: the interlocks, the watchdog's consent, and a goal that Nav2 holds."""

import math

from soundrobot.bodies.actuator import OBSTACLE, MotorSettings
from soundrobot.bodies.body import Body
from soundrobot.core.records import STILL, Goal, MotorOutput, Velocity
from soundrobot.core.timeouts import Timeouts
from soundrobot.safety.goal_holder import Nav2, Navigation
from soundrobot.safety.heartbeats import MotorState, WatchdogState
from soundrobot.safety.interlocks import Interlocks

IDLE_HEARTBEAT_S = 0.4
_DRIVING_FOR_S = 0.5  # After the last wish to move, so that the watchdog covers the zeros that follow
_HELD_TO_FAULT_S, _HELD_TO_CANCEL_S = 0.3, 0.08
_FAULT_STANDS_S = 0.2  # So that `policy` cannot miss one


class MotorControl:
    """Motion that is held up for a moment goes on afterwards. If that lasts, it is a fault, and the task ends."""

    def __init__(
        self, body: Body, settings: MotorSettings, timeouts: Timeouts, *, watched: bool, nav2: Nav2 | None = None
    ) -> None:
        self.motors, self._settings, self._watched = body.actuator(settings, timeouts), timeouts, watched
        self.interlocks = Interlocks(settings.low_battery_v)
        self._navigation = Navigation(nav2, timeouts.goal_s)
        self._watchdog, self._answered_s = WatchdogState(armed=False), -math.inf
        self._wished_s = self._free_s = self._faulted_s = -math.inf
        self.state = MotorState()
        self.held_by: list[str] = []

    def on_motion(self, wanted: Velocity, now_s: float) -> None:
        self._navigation.give_up(now_s, "stopped")
        self.motors.on_motion(wanted, now_s)
        if wanted != STILL:
            self._wish_to_move(now_s)

    def on_goal(self, goal: Goal, now_s: float) -> None:
        self._navigation.on_goal(goal, now_s)
        self._wish_to_move(now_s)

    def on_watchdog(self, answer: WatchdogState, now_s: float) -> bool:
        """Returns whether the answer is news."""
        news = answer != self._watchdog
        self._watchdog, self._answered_s = answer, now_s
        return news

    def command(self, now_s: float) -> MotorOutput | None:
        """What to send to the motors, or None to leave them be. Updates `state`."""
        unwatched = self._watched and not self._armed_within(self._settings.watchdog_s, now_s)
        if fault := self._fault(now_s):
            self._faulted_s = now_s
        elif 0 <= now_s - self._faulted_s < _FAULT_STANDS_S:
            fault = self.state.fault
        waits_for_nav2 = self._navigation.wanted and not self._navigation.under_way
        cancelling = self._navigation.step(now_s, fault, "" if unwatched else self._watchdog.goal_id)
        if waits_for_nav2 or cancelling or self.interlocks.brakes(now_s):
            self.motors.on_motion(STILL, now_s)
        if cancelling or self._navigation.wanted:
            self._wish_to_move(now_s)
        output = self.motors.command(now_s, held=unwatched or bool(fault))
        driving = 0 <= now_s - self._wished_s < _DRIVING_FOR_S
        self.held_by = [*self.motors.held_by, *["the watchdog"] * (driving and unwatched)]
        if not (driving and self._missing):
            self._free_s = now_s
        self.state = MotorState(
            driving, fault, self.interlocks.refusal, self._navigation.goal_id, self._navigation.result
        )
        # Zeros would fight Nav2. Until it has the goal, they end whatever went before.
        return None if self._navigation.under_way and not waits_for_nav2 else output

    def halt(self, now_s: float) -> Velocity | None:
        """What to send on the way out. The watchdog sees the cancellation through."""
        self._navigation.give_up(now_s, "failed", "motor_controller has ended")
        self._navigation.step(now_s, "", "")
        self.state = MotorState(
            self.state.driving, "motor_controller has ended", "", self._navigation.goal_id, None, True
        )
        return self.motors.halt()

    @property
    def _missing(self) -> list[str]:
        return [name for name in self.held_by if name != OBSTACLE]

    def _wish_to_move(self, now_s: float) -> None:
        if now_s - self._wished_s >= _DRIVING_FOR_S:
            self._free_s = now_s
        self._wished_s = now_s

    def _armed_within(self, timeout_s: float, now_s: float) -> bool:
        return self._watchdog.armed and 0 <= now_s - self._answered_s <= timeout_s

    def _fault(self, now_s: float) -> str:
        cancellation = self._navigation.cancellation
        if fault := self.interlocks.fault(now_s) or self._watchdog.fault:
            return fault
        if cancellation and cancellation.overdue(now_s) and cancellation.may_drive:
            return "Nav2 has not given up its goal"
        # Nav2 cannot be paused, so its goal has less time.
        if self._navigation.under_way and (lost := self._lost_to_nav2(now_s)):
            return f"held by {lost}"
        lasting = self.state.driving and self._missing and now_s - self._free_s > _HELD_TO_FAULT_S
        return f"held by {' and '.join(self._missing)}" if lasting else ""

    def _lost_to_nav2(self, now_s: float) -> str:
        if self._watched and not self._armed_within(self._settings.goal_s, now_s):
            return "the watchdog"
        return " and ".join(self.motors.silent_senses(now_s)) if now_s - self._free_s > _HELD_TO_CANCEL_S else ""
