"""Turns on the spot."""

import math

from soundrobot.bodies.actuator import clamp
from soundrobot.bodies.body import Body
from soundrobot.core.commands import Number
from soundrobot.core.records import Velocity
from soundrobot.skills.skill import Ending, Senses, Skill, Start

_CLOSE_RAD = math.radians(1.0)


def turn_toward(yaw_rad: float, senses: Senses, speed_rad_s: float = 1.2) -> Velocity | None:
    """None once it is there."""
    error_rad = yaw_rad - senses.pose.yaw_rad
    return None if abs(error_rad) < _CLOSE_RAD else Velocity(0.0, clamp(3.5 * error_rad, speed_rad_s))


class Turn(Skill):
    verb = "turn"
    arguments = (Number("DEG", limit=360),)

    def __init__(self, start: Start[Body], turn_deg: float) -> None:
        self._yaw_rad = clamp(start.pose.yaw_rad + math.radians(turn_deg), start.body.max_yaw_rad)

    @classmethod
    def suits(cls, body: Body) -> bool:
        return body.max_turn_rad_s > 0

    def act(self, senses: Senses) -> Velocity | Ending:
        return turn_toward(self._yaw_rad, senses) or Ending("done")
