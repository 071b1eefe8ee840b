"""Asks for a Nav2 goal, until `motor_controller` reports its end."""

import math

from soundrobot.bodies.base import Base
from soundrobot.core.commands import Number
from soundrobot.core.poses import Pose
from soundrobot.core.records import Goal, Velocity
from soundrobot.skills.skill import Ending, Senses, Skill, Start
from soundrobot.skills.wayfinder import Wayfinder

_STAND_INS_LIMIT_S = 180.0


class Navigate(Skill):
    verb = "navigate"
    arguments = (Number("X", limit=10_000), Number("Y", limit=10_000), Number("YAW_DEG", limit=360))
    needs: tuple[str, ...] = ()
    runs_on = Base
    can_pause = False
    limit_s = math.inf  # Nav2 has its own limits, and only it knows how far the goal is.

    def __init__(self, start: Start[Base], x_m: float, y_m: float, yaw_deg: float) -> None:
        self._goal = Goal(start.task.id, x_m, y_m, math.radians(yaw_deg))
        self._wayfinder = None
        if not start.toolkit.has_nav2:
            self._wayfinder = Wayfinder(start.body, start.pose, Pose(x_m, y_m, self._goal.yaw_rad))
            self.needs = ("odometry", "scan")
            self.can_pause = True
            self.limit_s = _STAND_INS_LIMIT_S

    def act(self, senses: Senses) -> Goal | Velocity | Ending:
        if self._wayfinder:
            return self._wayfinder.act(senses)
        if senses.last_goal and senses.last_goal.task_id == self._goal.task_id:
            return Ending(senses.last_goal.outcome, senses.last_goal.reason)
        return self._goal
