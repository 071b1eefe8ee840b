"""Drives a distance in a straight line, by odometry."""

import math

from soundrobot.bodies.actuator import clamp
from soundrobot.bodies.base import Base
from soundrobot.core.commands import Number
from soundrobot.core.records import Velocity
from soundrobot.skills.skill import Ending, Senses, Skill, Start

_CLOSE_M = 0.005
_SLOWEST_M_S = 0.03
_STRAIGHTENING_RAD_S = 0.15  # Less than what the obstacle stop takes for a turn, and would make room for
_PROGRESS_M = 0.005
_BLOCKED_S = 1.5


class Drive(Skill):
    """It gives up when it is blocked, so that it does not set off later, when the obstacle is taken away."""

    verb = "drive"
    arguments = (Number("METRES", limit=3, travelled=True),)
    runs_on = Base

    def __init__(self, start: Start[Base], distance_m: float) -> None:
        self._start = start.pose
        self._distance_m = distance_m
        self._max_speed_m_s = start.body.max_speed_m_s
        self.limit_s = 5 + 2 * abs(distance_m) / self._max_speed_m_s
        self._least_m = math.inf
        self._progressed_s = 0.0

    def act(self, senses: Senses) -> Velocity | Ending:
        gone = self._start.step_to(senses.pose)
        way = math.copysign(1, self._distance_m)
        to_go_m = way * (self._distance_m - gone.x_m)
        if to_go_m < _CLOSE_M:
            return Ending("done")
        if to_go_m < self._least_m - _PROGRESS_M:
            self._least_m = to_go_m
            self._progressed_s = senses.now_s
        if senses.now_s - self._progressed_s > _BLOCKED_S:
            return Ending("failed", f"blocked after {abs(gone.x_m):.2f} m")
        speed_m_s = min(self._max_speed_m_s, _SLOWEST_M_S + 2 * to_go_m)
        return Velocity(way * speed_m_s, clamp(-2 * gone.yaw_rad, _STRAIGHTENING_RAD_S))
