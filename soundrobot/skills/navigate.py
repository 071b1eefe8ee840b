"""Asks for a Nav2 goal, until `motor_controller` reports its end."""

import math

from soundrobot.bodies.base import Base
from soundrobot.core.commands import Number
from soundrobot.core.records import Goal
from soundrobot.skills.skill import Ending, Senses, Skill, Start


class Navigate(Skill):
    verb = "navigate"
    arguments = (Number("X", limit=10_000), Number("Y", limit=10_000), Number("YAW_DEG", limit=360))
    needs = ()
    runs_on = Base
    can_pause = False
    limit_s = math.inf  # Nav2 has its own limits, and only it knows how far the goal is.

    def __init__(self, start: Start[Base], x_m: float, y_m: float, yaw_deg: float) -> None:
        self._goal = Goal(start.task.id, x_m, y_m, math.radians(yaw_deg))

    def act(self, senses: Senses) -> Goal | Ending:
        if senses.last_goal and senses.last_goal.task_id == self._goal.task_id:
            return Ending(senses.last_goal.outcome, senses.last_goal.reason)
        return self._goal
