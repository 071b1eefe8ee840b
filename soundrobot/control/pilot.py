"""Runs the skill of the current task."""

from collections import deque

import numpy as np
from pydantic import Field

from soundrobot.control.body import Body
from soundrobot.control.policy import Policy
from soundrobot.control.skills import Ending, GoTo, LatestPicture, Senses, Skill, TurnTo
from soundrobot.core.angles import wrap
from soundrobot.core.commands import STOP
from soundrobot.core.freshness import Freshness
from soundrobot.core.poses import Odometer
from soundrobot.core.records import STILL, Odometry, Task, TaskResult, Velocity
from soundrobot.core.settings import Settings


class PilotSettings(Settings):
    behavior_timeout_s: float = Field(default=0.4, gt=0, le=2)
    camera_timeout_s: float = Field(default=0.45, gt=0, le=2)
    odometry_timeout_s: float = Field(default=0.4, gt=0, le=2)


class Pilot:
    """A task is a lease: it runs only while `behavior` keeps repeating it, and never starts twice."""

    def __init__(self, body: Body, policy: Policy, settings: PilotSettings) -> None:
        self._body, self._policy = body, policy
        self._inputs = Freshness(
            {
                "behavior": settings.behavior_timeout_s,
                "camera": settings.camera_timeout_s,
                "odometry": settings.odometry_timeout_s,
            }
        )
        self._odometer = Odometer()
        self._picture: LatestPicture = lambda: np.zeros(0)
        self._running: tuple[Task, Skill, float] | None = None
        self._begun: deque[str] = deque(maxlen=100)
        self._results: list[TaskResult] = []
        self._must_halt = False

    def on_odometry(self, odometry: Odometry, now_s: float) -> None:
        self._odometer.update(odometry.pose, odometry.stamp_s)
        self._inputs.arrived("odometry", now_s)

    def on_camera(self, picture: LatestPicture, now_s: float) -> None:
        self._picture = picture
        self._inputs.arrived("camera", now_s)

    def on_task(self, task: Task, now_s: float) -> bool:
        """Returns whether the task is new."""
        self._inputs.arrived("behavior", now_s)
        if task.id in self._begun:
            return False
        self._begun.append(task.id)
        if self._running:
            self._end(self._running[0], Ending("stopped" if task.command == STOP else "replaced"))
        skill = self._skill_for(task)
        if isinstance(skill, Ending):
            self._end(task, skill)
        else:
            self._running = task, skill, now_s + skill.limit_s
        return True

    def tick(self, now_s: float) -> tuple[Velocity | None, list[TaskResult]]:
        """The motion to ask for, or None while idle, and the tasks that ended."""
        motion = self._act(*self._running, now_s) if self._running else None
        if motion is None and self._must_halt:
            motion = STILL
        results, self._results, self._must_halt = self._results, [], False
        return motion, results

    def _act(self, task: Task, skill: Skill, deadline_s: float, now_s: float) -> Velocity | None:
        act: Velocity | Ending
        if lost := [name for name in self._inputs.stale(now_s) if name in ("behavior", *skill.needs)]:
            act = Ending("failed", f"nothing is arriving from {' or '.join(lost)}")
        elif now_s > deadline_s:
            act = Ending("timed_out", f"not done after {skill.limit_s:g} s")
        else:
            act = skill.act(Senses(now_s, self._odometer.pose.yaw_rad, self._picture))
        if isinstance(act, Velocity):
            return act
        self._end(task, act)
        return None

    def _skill_for(self, task: Task) -> Skill | Ending:
        yaw_rad, bearing = self._odometer.pose.yaw_rad, task.sound.bearing if task.sound else None
        if task.command == STOP:
            return Ending("done")
        if task.command.verb not in self._body.commands:
            return Ending("failed", f"this robot cannot {task.command.verb}")
        if task.command.verb == "go_to":
            return GoTo(self._policy, self._body, task.command.arguments[0], yaw_rad)
        if bearing is None:
            return Ending("failed", "there is no bearing to turn to")
        return TurnTo(yaw_rad + wrap(bearing.world_rad - self._odometer.in_odom(yaw_rad)))

    def _end(self, task: Task, ending: Ending) -> None:
        self._results.append(TaskResult(task.id, task.command, ending.outcome, ending.reason))
        self._running, self._must_halt = None, True
