"""What the robot does for each command."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from soundrobot.control.actions import STEP_S, ActionRule, clamp
from soundrobot.control.body import TICK_S, Body
from soundrobot.control.policy import Policy
from soundrobot.core.records import Outcome, Velocity
from soundrobot.core.types import Array

# The policy looks at only some of the camera's pictures, so each is made only when it is asked for.
LatestPicture = Callable[[], Array]


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    reason: str = ""


@dataclass(frozen=True)
class Senses:
    now_s: float
    yaw_rad: float  # Continuous
    picture: LatestPicture


class Skill(Protocol):
    needs: tuple[str, ...]
    limit_s: float

    def act(self, senses: Senses) -> Velocity | Ending: ...


class GoTo:
    needs: tuple[str, ...] = ("odometry", "camera")
    limit_s = 40.0
    _SURE_STEPS = 2
    _SEARCH_RAD = math.tau + 1.0

    def __init__(self, policy: Policy, body: Body, target: str, yaw_rad: float) -> None:
        self._policy, self._target = policy, target
        self._rule = ActionRule(body, yaw_rad)
        self._memory = policy.blank_memory
        self._decided_s = -math.inf
        self._pursued_at_rad = yaw_rad
        self._steps_arrived = 0

    def act(self, senses: Senses) -> Velocity | Ending:
        if senses.now_s - self._decided_s > STEP_S - TICK_S / 2:
            self._decide(senses)
        if self._steps_arrived >= self._SURE_STEPS:
            return Ending("done")
        if abs(senses.yaw_rad - self._pursued_at_rad) > self._SEARCH_RAD:
            return Ending("not_found", f"looked all round and saw no {self._target}")
        return self._rule.velocity(senses.yaw_rad)

    def _decide(self, senses: Senses) -> None:
        decision = self._policy.decide(senses.picture(), self._rule.state, self._target, self._memory)
        self._rule.apply(decision.action, senses.yaw_rad)
        self._memory, self._decided_s = decision.memory, senses.now_s
        self._steps_arrived = self._steps_arrived + 1 if decision.arrived > 0.5 else 0
        if decision.in_view > 0.5 and self._rule.speed_m_s > 0.1:
            self._pursued_at_rad = senses.yaw_rad


class TurnTo:
    needs: tuple[str, ...] = ("odometry",)
    limit_s = 15.0
    _CLOSE_RAD = math.radians(1.5)

    def __init__(self, yaw_rad: float) -> None:
        self._yaw_rad = yaw_rad

    def act(self, senses: Senses) -> Velocity | Ending:
        error_rad = self._yaw_rad - senses.yaw_rad
        return Ending("done") if abs(error_rad) < self._CLOSE_RAD else Velocity(0.0, clamp(3.5 * error_rad, 1.2))
