"""Runs the skill of the current task."""

from collections import deque
from dataclasses import replace

import numpy as np
from pydantic import Field

from soundrobot.control.body import Base, Body
from soundrobot.control.come import Come
from soundrobot.control.go_to import GoTo
from soundrobot.control.policy import Policy
from soundrobot.control.skill import Ending, LatestPicture, Senses, Skill
from soundrobot.control.turning import FaceSound, OrientingSettings, TurnTo, listening_yaw
from soundrobot.core.commands import COME, FACE_SOUND, HOME, STOP
from soundrobot.core.freshness import Freshness
from soundrobot.core.odometer import Odometer
from soundrobot.core.poses import Pose
from soundrobot.core.records import STILL, Bearing, Odometry, Scan, Sources, Task, TaskResult, Velocity
from soundrobot.core.settings import Settings

_SURE_ENOUGH_TO_DRIVE = 0.5


class PilotSettings(Settings):
    orienting: OrientingSettings = OrientingSettings()
    scan_timeout_s: float = Field(default=0.6, gt=0, le=2)
    behavior_timeout_s: float = Field(default=0.4, gt=0, le=2)
    camera_timeout_s: float = Field(default=0.45, gt=0, le=2)
    odometry_timeout_s: float = Field(default=0.4, gt=0, le=2)


class Pilot:
    """A task is a lease: it runs only while `behavior` keeps repeating it, and never starts twice."""

    def __init__(self, body: Body, policy: Policy, settings: PilotSettings) -> None:
        self._body, self._policy, self._orienting = body, policy, settings.orienting
        self._inputs = Freshness(
            {
                "behavior": settings.behavior_timeout_s,
                "camera": settings.camera_timeout_s,
                "scan": settings.scan_timeout_s,
                "odometry": settings.odometry_timeout_s,
            }
        )
        self._odometer = Odometer()
        self._picture: LatestPicture = lambda: np.zeros(0)
        self._scan: tuple[Scan, Pose] | None = None
        self._sounding: tuple[Bearing, ...] = ()
        self._running: tuple[Task, Skill, float] | None = None
        self._begun: deque[str] = deque(maxlen=100)
        self._results: list[TaskResult] = []
        self._halts_left = 0

    def on_odometry(self, odometry: Odometry, now_s: float) -> None:
        self._odometer.update(odometry)
        self._inputs.arrived("odometry", now_s)

    def on_camera(self, picture: LatestPicture, now_s: float) -> None:
        self._picture = picture
        self._inputs.arrived("camera", now_s)

    def on_scan(self, scan: Scan, now_s: float) -> None:
        self._scan = scan, self._odometer.pose
        self._inputs.arrived("scan", now_s)

    def on_sources(self, sources: Sources) -> None:
        self._sounding = tuple(self._continuous(source.bearing) for source in sources.sources if source.sounding)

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
        if motion is None and self._halts_left:
            motion, self._halts_left = STILL, self._halts_left - 1
        results, self._results = self._results, []
        return motion, results

    def _act(self, task: Task, skill: Skill, deadline_s: float, now_s: float) -> Velocity | None:
        act: Velocity | Ending
        if lost := [name for name in self._inputs.stale(now_s) if name in ("behavior", *skill.needs)]:
            act = Ending("failed", f"nothing is arriving from {' or '.join(lost)}")
        elif now_s > deadline_s:
            act = Ending("timed_out", f"not done after {skill.limit_s:g} s")
        else:
            act = skill.act(Senses(now_s, self._odometer.pose, self._picture, self._scan, self._sounding))
        if isinstance(act, Velocity):
            return act
        self._end(task, act)
        return None

    def _skill_for(self, task: Task) -> Skill | Ending:
        body, pose, command = self._body, self._odometer.pose, task.command
        bearing = self._continuous(task.bearing) if task.bearing else None
        if command == STOP:
            return Ending("done", task.reason)
        if command.verb in body.commands:
            if command == HOME:
                return TurnTo(0.0, Ending("done"))
            if command.verb == "go_to" and isinstance(body, Base):
                return GoTo(self._policy, body, command.arguments[0], pose.yaw_rad)
            if bearing is None:
                return Ending("failed", "there is no bearing to turn to")
            if command == FACE_SOUND:
                return FaceSound(bearing, pose.yaw_rad, body.max_yaw_rad, self._orienting)
            if command == COME and isinstance(body, Base):
                if bearing.mirror_rad is None and bearing.confidence >= _SURE_ENOUGH_TO_DRIVE:
                    return Come(body, pose, bearing.world_rad)
                return TurnTo(listening_yaw(bearing, pose.yaw_rad), Ending("unsure", "call again"))
        return Ending("failed", f"this robot cannot {command.verb}")

    def _continuous(self, bearing: Bearing) -> Bearing:
        return replace(bearing, world_rad=bearing.world_rad - self._odometer.in_odom(0.0))

    def _end(self, task: Task, ending: Ending) -> None:
        self._results.append(TaskResult(task.id, task.command, ending.outcome, ending.reason))
        # Motion is sent with best effort, so one halt could be lost.
        self._running, self._halts_left = None, 3
