"""Turns straight ahead."""

import math

from soundrobot.bodies.body import Body
from soundrobot.core.records import Velocity
from soundrobot.skills.skill import Ending, Senses, Skill, Start
from soundrobot.skills.turn import Turn, turn_toward


class Home(Skill):
    verb = "home"

    def __init__(self, start: Start[Body]) -> None:
        pass

    @classmethod
    def suits(cls, body: Body) -> bool:
        """One that turns all round has no straight ahead, unless its file lists this command."""
        return Turn.suits(body) and (body.max_yaw_rad < math.inf or body.commands is not None)

    def act(self, senses: Senses) -> Velocity | Ending:
        return turn_toward(0.0, senses) or Ending("done")
