"""Finds an object and drives to it, with the trained policy."""

import math

from soundrobot.bodies.actions import STEP_S, ActionRule
from soundrobot.bodies.base import Base
from soundrobot.bodies.body import TICK_S
from soundrobot.core.commands import Target
from soundrobot.core.records import Velocity
from soundrobot.skills.learnt.episode import PolicyEpisode
from soundrobot.skills.skill import Ending, Senses, Skill, Start


class GoTo(Skill):
    verb = "go_to"
    arguments = (Target("TARGET"),)
    needs = ("odometry", "camera")
    runs_on = Base
    limit_s = 40.0
    _SEARCH_RAD = math.tau + 1.0

    def __init__(self, start: Start[Base], target: str) -> None:
        self._episode = PolicyEpisode(start.toolkit.policy, target, start.task.sound)
        self._rule = ActionRule(start.body, start.pose.yaw_rad)
        self._decided_s = -math.inf
        self._pursued_at_rad = start.pose.yaw_rad

    def act(self, senses: Senses) -> Velocity | Ending:
        yaw_rad = senses.pose.yaw_rad
        if senses.now_s - self._decided_s > STEP_S - TICK_S / 2:
            decision = self._episode.step(senses.picture(), self._rule.state)
            if isinstance(decision, Ending):
                return decision
            self._rule.apply(decision.action, yaw_rad)
            self._decided_s = senses.now_s
            if decision.in_view > 0.5 and self._rule.speed_m_s > 0.1:
                self._pursued_at_rad = yaw_rad
        if abs(yaw_rad - self._pursued_at_rad) > self._SEARCH_RAD:
            return Ending("not_found", f"looked all round and saw no {self._episode.target}")
        return self._rule.velocity(yaw_rad)
