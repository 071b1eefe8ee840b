"""Whether the motors may run at all. Its time-outs are in `core/timeouts.py`."""

import math

from soundrobot.bodies.actuator import OBSTACLE, MotorSettings
from soundrobot.bodies.body import TICK_S, Body
from soundrobot.core.freshness import Freshness
from soundrobot.core.records import STILL, Goal, MotorOutput, Velocity
from soundrobot.core.timeouts import Timeouts
from soundrobot.safety.goal_holder import GoalHolder, Nav2
from soundrobot.safety.heartbeats import MotorState, State, WatchdogState
from soundrobot.safety.interlocks import Interlocks
from soundrobot.safety.rivals import Rivals

# For how long each still counts after it was last so
_AFTERMATH_S = {
    "fault": 0.2,  # So that `policy` cannot miss one
    "wish": 0.2,
    "motion": 0.5,  # So that the watchdog covers the zeros that follow
    "goal": 1.0,  # Nav2's velocity smoother runs on after a goal.
}
_POWERLESS = (State.LATCHED, State.RELEASING)


class SafetyStateMachine:
    """`_stopping` and `_running` hold every transition. A stop is left only once nobody asks for motion."""

    def __init__(
        self, body: Body, settings: MotorSettings, timeouts: Timeouts, *, watched: bool, nav2: Nav2 | None = None
    ) -> None:
        self.actuator = body.actuator(settings, timeouts)
        self.interlocks = Interlocks(settings.low_battery_v)
        self.rivals = Rivals()
        self.state = State.IDLE
        self.heartbeat = MotorState()
        self.held_by: list[str] = []
        self._timeouts = timeouts
        self._watched = watched
        self._goals = GoalHolder(nav2, timeouts)
        self._watchdog = WatchdogState(armed=False)
        self._answered_s = self._entered_s = -math.inf
        self._recent = Freshness(_AFTERMATH_S)
        self._latched = False

    @property
    def cuts_power(self) -> bool:
        return self.state in _POWERLESS

    def on_motion(self, wanted: Velocity, now_s: float) -> None:
        self._goals.give_up(now_s, "stopped")
        self.actuator.on_motion(wanted, now_s)
        if wanted != STILL:
            self._recent.arrived("wish", now_s)

    def on_goal(self, goal: Goal, now_s: float) -> None:
        self._goals.on_goal(goal, now_s)
        self._recent.arrived("wish", now_s)

    def on_emergency_stop(self, engaged: bool, now_s: float) -> None:
        if engaged or self._latched:
            self._recent.arrived("fault", now_s)
            self._enter(State.LATCHED, now_s)
        self._latched = engaged

    def on_watchdog(self, answer: WatchdogState, now_s: float) -> bool:
        """Returns whether the answer is news."""
        news = answer != self._watchdog
        self._watchdog = answer
        self._answered_s = now_s
        return news

    def step(self, now_s: float) -> MotorOutput | None:
        """What to send to the motors, or None to leave them be. Updates `state` and `heartbeat`."""
        stopped, fault = self._stopping(now_s)
        unwatched = not self._armed_within(self._timeouts.watchdog_s, now_s)
        waits_for_nav2 = self._goals.wanted and not self._goals.under_way
        cancelling = self._goals.step(now_s, fault, "" if unwatched else self._watchdog.goal_id)
        if waits_for_nav2 or cancelling or stopped in _POWERLESS or self.interlocks.brakes(now_s):
            self.actuator.on_motion(STILL, now_s)
        output = self.actuator.command(now_s, held=unwatched or bool(fault))

        if cancelling or self._goals.wanted:
            self._recent.arrived("goal", now_s)
        wished = self._goals.wanted or self._recent.is_fresh("wish", now_s)
        if wished or cancelling:
            self._recent.arrived("motion", now_s)
        self.held_by = [*self.actuator.held_by, *["the watchdog"] * (wished and unwatched)]
        self._enter(stopped or self._running(wished, cancelling), now_s)
        self.heartbeat = MotorState(
            driving=self._recent.is_fresh("motion", now_s),
            fault=fault,
            refusal=self.interlocks.refusal,
            goal_id=self._goals.goal_id,
            last_goal=self._goals.result,
            state=self.state,
        )

        # Zeros would fight Nav2. Until it has the goal, they end whatever went before.
        if self._goals.under_way and not waits_for_nav2:
            return None
        if isinstance(output, Velocity):
            self.rivals.on_sent(output, now_s)
        return output

    def halt(self, now_s: float) -> Velocity | None:
        """What to send on the way out. The watchdog sees the cancellation through."""
        fault = "motor_controller has ended"
        self._goals.give_up(now_s, "failed", fault)
        self._goals.step(now_s, "", "")
        self.heartbeat = MotorState(
            self.heartbeat.driving, fault, goal_id=self._goals.goal_id, closing=True, state=State.FAULT
        )
        return self.actuator.halt()

    def _stopping(self, now_s: float) -> tuple[State | None, str]:
        """The state that forbids motion, if any, and why."""
        if self._latched:
            return State.LATCHED, "the emergency stop is latched"
        unsettled = self._recent.is_fresh("fault", now_s) or self._recent.is_fresh("wish", now_s)
        if self.state in _POWERLESS and (unsettled or self.rivals.ask_for_motion(now_s)):
            return State.RELEASING, "the emergency stop lets go once nobody asks for motion"
        if fault := self._fault(now_s):
            self._recent.arrived("fault", now_s)
            return State.FAULT, fault
        if self.state is State.FAULT and unsettled:
            return State.FAULT, self.heartbeat.fault
        return None, ""

    def _running(self, wished: bool, cancelling: bool) -> State:
        if cancelling:
            return State.CANCELLING
        if not wished:
            return State.IDLE
        if self._missing:
            return State.HELD
        return State.NAVIGATING if self._goals.wanted else State.DRIVING

    def _fault(self, now_s: float) -> str:
        if fault := self.interlocks.fault(now_s) or self._watchdog.fault:
            return fault
        cancellation = self._goals.cancellation
        if cancellation and cancellation.overdue(now_s) and cancellation.may_drive:
            return "Nav2 has not given up its goal"
        if self.rivals.ask_for_motion(now_s) and not self._recent.is_fresh("goal", now_s):
            return f"{self.rivals} is driving"
        return f"held by {' and '.join(self._missing)}" if self.state is State.HELD and self._overdue(now_s) else ""

    def _overdue(self, now_s: float) -> bool:
        """Motion that is held up for a moment goes on afterwards. Nav2 cannot be paused, so its goal has less time."""
        timeouts = self._timeouts
        held_s = now_s - self._entered_s + TICK_S  # It began in the tick before it was noticed.
        if self._goals.under_way:
            senseless = bool(self.actuator.silent_senses(now_s)) and held_s > timeouts.goal_held_s
            return senseless or not self._armed_within(timeouts.goal_s, now_s)
        return held_s > timeouts.held_s

    def _enter(self, state: State, now_s: float) -> None:
        if state is not self.state:
            self.state = state
            self._entered_s = now_s

    @property
    def _missing(self) -> list[str]:
        return [name for name in self.held_by if name != OBSTACLE]

    def _armed_within(self, timeout_s: float, now_s: float) -> bool:
        return not self._watched or (self._watchdog.armed and 0 <= now_s - self._answered_s <= timeout_s)
