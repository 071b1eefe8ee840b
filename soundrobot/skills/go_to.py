"""Finds an object and drives to it, with a finder or with a policy that sees for itself."""

import math

from soundrobot.bodies.actions import STEP_S
from soundrobot.bodies.base import Base
from soundrobot.bodies.body import TICK_S
from soundrobot.core.commands import Target
from soundrobot.core.records import Velocity
from soundrobot.skills.learnt.episode import PolicyPursuit
from soundrobot.skills.learnt.pursuit import FinderPursuit
from soundrobot.skills.skill import Ending, Senses, Skill, Start

_SEARCHING_LIMIT_S = 120.0


class GoTo(Skill):
    verb = "go_to"
    arguments = (Target("TARGET"),)
    needs = ("odometry", "camera")
    runs_on = Base
    limit_s = 40.0

    def __init__(self, start: Start[Base], target: str) -> None:
        by_finder = target in start.toolkit.finders
        self._pursuit = FinderPursuit(start, target) if by_finder else PolicyPursuit(start, target)
        self._decided_s = -math.inf
        if by_finder and start.toolkit.search_radius_m:
            self.limit_s = _SEARCHING_LIMIT_S

    def act(self, senses: Senses) -> Velocity | Ending:
        if senses.now_s - self._decided_s > STEP_S - TICK_S / 2:
            self._decided_s = senses.now_s
            if ending := self._pursuit.step(senses):
                return ending
        return self._pursuit.velocity(senses.pose)
