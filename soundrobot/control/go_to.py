"""Finds an object and drives to it, with the trained policy."""

import math

import numpy as np

from soundrobot.control.actions import STEP_S, ActionRule
from soundrobot.control.body import TICK_S, Base
from soundrobot.control.policy import Decision, Policy
from soundrobot.control.skill import Ending, Senses
from soundrobot.core.records import Velocity


class GoTo:
    needs: tuple[str, ...] = ("odometry", "camera")
    limit_s = 40.0
    _SURE_STEPS = 2
    _SEARCH_RAD = math.tau + 1.0

    def __init__(self, policy: Policy, body: Base, target: str, yaw_rad: float) -> None:
        self._policy, self._target = policy, target
        self._rule = ActionRule(body, yaw_rad)
        self._memory = policy.blank_memory
        self._decided_s = -math.inf
        self._pursued_at_rad = yaw_rad
        self._steps_arrived = 0

    def act(self, senses: Senses) -> Velocity | Ending:
        if senses.now_s - self._decided_s > STEP_S - TICK_S / 2:
            decision = self._policy.decide(senses.picture(), self._rule.state, self._target, self._memory)
            if not np.isfinite(decision.action).all():
                return Ending("failed", "the policy's action is not a number")
            self._follow(decision, senses)
        if self._steps_arrived >= self._SURE_STEPS:
            return Ending("done")
        if abs(senses.pose.yaw_rad - self._pursued_at_rad) > self._SEARCH_RAD:
            return Ending("not_found", f"looked all round and saw no {self._target}")
        return self._rule.velocity(senses.pose.yaw_rad)

    def _follow(self, decision: Decision, senses: Senses) -> None:
        self._rule.apply(decision.action, senses.pose.yaw_rad)
        self._memory, self._decided_s = decision.memory, senses.now_s
        self._steps_arrived = self._steps_arrived + 1 if decision.arrived > 0.5 else 0
        if decision.in_view > 0.5 and self._rule.speed_m_s > 0.1:
            self._pursued_at_rad = senses.pose.yaw_rad
