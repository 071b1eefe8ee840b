"""Asks for a Nav2 goal, until `motor_controller` reports its end."""

import math

from soundrobot.core.records import Task
from soundrobot.safety.heartbeats import Goal
from soundrobot.skills.skill import Ending, Senses


class Navigate:
    needs: tuple[str, ...] = ()
    limit_s = math.inf  # Nav2 has its own limits, and only it knows how far the goal is.

    def __init__(self, task: Task) -> None:
        x_m, y_m, yaw_deg = task.command.numbers
        self._goal = Goal(task.id, x_m, y_m, math.radians(yaw_deg))

    def act(self, senses: Senses) -> Goal | Ending:
        if senses.last_goal and senses.last_goal.task_id == self._goal.task_id:
            return Ending(senses.last_goal.outcome, senses.last_goal.reason)
        return self._goal
