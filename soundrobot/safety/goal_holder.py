"""Holds one Nav2 goal, for as long as it is asked for and could be cancelled."""

import math
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from soundrobot.core.records import Goal, GoalResult, Outcome
from soundrobot.core.timeouts import Timeouts
from soundrobot.safety.cancellation import Cancellation, Canceller

_TO_SEND_S = 2.5
_TO_ACCEPT_S = 3.0
_SILENT_REPORTS = 5


class Nav2(Canceller, Protocol):
    @property
    def available(self) -> bool: ...

    def send(self, goal: Goal, goal_id: str, progress: "Progress", on_end: Callable[[Outcome, str], None]) -> None: ...


@dataclass
class Progress:
    """Nav2's signs of life. If it dies while it drives, the driver keeps its last velocity."""

    accepted: bool = False
    reports: int = 0
    first_s: float = 0.0
    last_s: float = 0.0

    def on_report(self, now_s: float) -> None:
        self.first_s = self.first_s if self.reports else now_s
        self.last_s = now_s
        self.reports += 1

    def has_ceased(self, now_s: float, silence_s: float) -> bool:
        usual_s = (self.last_s - self.first_s) / (self.reports - 1) if self.reports > 1 else silence_s
        return self.reports > 0 and now_s - self.last_s > max(silence_s, _SILENT_REPORTS * usual_s)


class GoalHolder:
    def __init__(self, nav2: Nav2 | None, timeouts: Timeouts) -> None:
        self._nav2 = nav2
        self._timeouts = timeouts
        self._wanted: Goal | None = None
        self._wanted_id = ""
        self._asked_s = self._began_s = -math.inf
        self._progress: Progress | None = None  # Of the wanted goal, once it is sent
        self.cancellation: Cancellation | None = None
        self.result: GoalResult | None = None

    @property
    def goal_id(self) -> str:
        return self.cancellation.goal_id if self.cancellation else self._wanted_id

    @property
    def wanted(self) -> bool:
        return self._wanted is not None

    @property
    def under_way(self) -> bool:
        return self._progress is not None

    def on_goal(self, goal: Goal, now_s: float) -> None:
        if self.result and self.result.task_id == goal.task_id:
            return
        if goal != self._wanted:
            self.give_up(now_s, "replaced")
            self._wanted = goal
            self._wanted_id = uuid.uuid4().hex
            self._began_s = now_s
        self._asked_s = now_s

    def give_up(self, now_s: float, outcome: Outcome, reason: str = "") -> None:
        if self._nav2 and self._progress:
            self.cancellation = Cancellation(self._nav2, self._wanted_id, now_s)
        self._end(outcome, reason)

    def step(self, now_s: float, fault: str, watched_id: str) -> bool:
        """`watched_id` is the goal that the watchdog could cancel. Returns whether the wheels should be told zero."""
        if self._wanted and (reason := fault or self._trouble(now_s)):
            self.give_up(now_s, "failed", reason)
        if self.cancellation and self.cancellation.done:
            self.cancellation = None
        if self.cancellation:
            return self.cancellation.pursue(now_s)
        if self._wanted and self._nav2 and not self._progress and watched_id == self._wanted_id and self._nav2.ready:
            self._send(self._nav2, self._wanted, self._wanted_id, now_s)
        return False

    def _trouble(self, now_s: float) -> str:
        if self._nav2 is None:
            return "navigate needs ROS with nav2_msgs"
        if not self._nav2.available:
            return "Nav2 is not running"
        if not 0 <= now_s - self._asked_s <= self._timeouts.goal_s:
            return "nothing is arriving from policy"
        if self._progress is None:
            return "the goal could not be cancelled, so it was not sent" if now_s - self._began_s > _TO_SEND_S else ""
        if not (self._progress.accepted and self._progress.reports) and now_s - self._began_s > _TO_ACCEPT_S:
            return "Nav2 does not answer"
        return "Nav2 has fallen silent" if self._progress.has_ceased(now_s, self._timeouts.goal_feedback_s) else ""

    def _send(self, nav2: Nav2, goal: Goal, goal_id: str, now_s: float) -> None:
        def on_end(outcome: Outcome, reason: str) -> None:
            if self.cancellation and self.cancellation.goal_id == goal_id:
                self.cancellation = None
            elif self._wanted_id == goal_id:
                self._end(outcome, reason)

        self._progress = Progress()
        self._began_s = now_s
        nav2.send(goal, goal_id, self._progress, on_end)

    def _end(self, outcome: Outcome, reason: str) -> None:
        if self._wanted:
            self.result = GoalResult(self._wanted.task_id, outcome, reason)
        self._wanted = None
        self._wanted_id = ""
        self._progress = None
