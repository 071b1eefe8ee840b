"""Runs the skill of the current task."""

import math
from collections import deque
from dataclasses import dataclass, replace

import numpy as np
from pydantic import Field

from soundrobot.bodies.actions import clamp
from soundrobot.bodies.body import Arm, Base, Body
from soundrobot.core.commands import COME, FACE_SOUND, HOME, STOP
from soundrobot.core.freshness import Freshness
from soundrobot.core.odometer import Odometer
from soundrobot.core.poses import Pose
from soundrobot.core.records import STILL, Bearing, Odometry, Scan, Sources, Task, TaskResult, Velocity
from soundrobot.core.settings import Settings
from soundrobot.safety.heartbeats import Goal, MotorState
from soundrobot.skills.come import Come
from soundrobot.skills.drive import Drive
from soundrobot.skills.go_to import GoTo
from soundrobot.skills.learnt.episode import PolicyEpisode
from soundrobot.skills.learnt.policy import Policy
from soundrobot.skills.navigate import Navigate
from soundrobot.skills.reach import Reach
from soundrobot.skills.skill import Ending, LatestPicture, Senses, Skill
from soundrobot.skills.turning import FaceSound, OrientingSettings, TurnTo, listening_yaw

_SURE_ENOUGH_TO_DRIVE = 0.5
_FIRST_PICTURE_S = 2.5  # The camera is read only while a task needs it.
_MOTORS_TIMEOUT_S = 1.0
# After a break in the link, DDS may take three seconds to deliver the commands that were sent during it.
_BREAK_S, _REDELIVERY_S = 1.5, 3.5
_OLD = "the link to the robot has only just returned"


class PilotSettings(Settings):
    orienting: OrientingSettings = OrientingSettings()
    scan_timeout_s: float = Field(default=0.6, gt=0, le=2)
    behavior_timeout_s: float = Field(default=0.6, gt=0, le=2)
    camera_timeout_s: float = Field(default=0.45, gt=0, le=2)
    odometry_timeout_s: float = Field(default=0.4, gt=0, le=2)
    pause_after_s: float = Field(default=0.23, gt=0, le=2)
    cancel_after_s: float = Field(default=0.35, gt=0, le=2)
    buzzer: bool = True


@dataclass
class _Running:
    task: Task
    skill: Skill
    began_s: float
    has_seen: bool = False


class TaskRunner:
    """A task is a lease: it runs only while `behavior` keeps repeating it, and never starts twice."""

    def __init__(self, body: Body, policy: Policy, settings: PilotSettings) -> None:
        self._body, self._policy, self._settings = body, policy, settings
        self._inputs = Freshness(
            {
                "behavior": settings.behavior_timeout_s,
                "camera": settings.camera_timeout_s,
                "scan": settings.scan_timeout_s,
                "odometry": settings.odometry_timeout_s,
                "motor_controller": _MOTORS_TIMEOUT_S,
            }
        )
        self._odometer = Odometer()
        self._picture: LatestPicture = lambda: np.zeros(0)
        self._scan: tuple[Scan, Pose] | None = None
        self._sounding: tuple[Bearing, ...] = ()
        self._running: _Running | None = None
        self._motors, self._motors_s, self._trusted_s = MotorState(), 0.0, 0.0
        self._begun: deque[str] = deque(maxlen=100)
        self._results: list[TaskResult] = []
        self._halts_left = 0

    @property
    def task(self) -> Task | None:
        return self._running.task if self._running else None

    @property
    def needs_camera(self) -> bool:
        return self._running is not None and "camera" in self._running.skill.needs

    def on_motors(self, motors: MotorState, now_s: float) -> None:
        if self._motors_s and now_s - self._motors_s > _BREAK_S:
            self._trusted_s = now_s + _REDELIVERY_S
        self._motors, self._motors_s = motors, now_s
        self._inputs.arrived("motor_controller", now_s)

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
        if task.command.verb == "publish":
            # It moves nothing, so the running task goes on. The node sends the text when it sees this result.
            old = task.sound and now_s < self._trusted_s
            self._results.append(TaskResult(task.id, task.command, *(("failed", _OLD) if old else ("done", ""))))
            return True
        # A process that wakes from a hang finds the repeats waiting, but the lease has run out.
        if self._running and task.id == self._running.task.id and not self._inputs.is_fresh("behavior", now_s):
            self._end(task, Ending("failed", "nothing is arriving from behavior"))
        self._inputs.arrived("behavior", now_s)
        if task.id in self._begun:
            return False
        self._begun.append(task.id)
        if self._running:
            self._end(self._running.task, Ending("stopped" if task.command == STOP else "replaced"))
        skill = self._skill_for(task)
        if isinstance(skill, Ending):
            self._end(task, skill)
        else:
            self._running = _Running(task, skill, now_s)
        return True

    def tick(self, now_s: float) -> tuple[Velocity | Goal | None, list[TaskResult]]:
        """The motion to ask for, or None while idle, and the tasks that ended."""
        motion = self._act(self._running, now_s) if self._running else None
        if motion is None and self._halts_left:
            motion, self._halts_left = STILL, self._halts_left - 1
        elif motion is not None:
            self._halts_left = 0
        results, self._results = self._results, []
        return motion, results

    def _act(self, running: _Running, now_s: float) -> Velocity | Goal | None:
        just_started = not self._motors_s and now_s - running.began_s < _MOTORS_TIMEOUT_S
        if just_started and self._inputs.is_fresh("odometry", now_s):
            return None
        running.has_seen |= self._inputs.is_fresh("camera", now_s)
        unseeing = self.needs_camera and not running.has_seen and now_s - running.began_s < _FIRST_PICTURE_S
        needs = [name for name in ("behavior", *running.skill.needs) if not (name == "camera" and unseeing)]
        act: Velocity | Goal | Ending | None = self._fault(running, needs, now_s)
        if act is None and unseeing:
            return None
        if act is None and self._is_late(running, needs, now_s):
            return STILL
        act = act or running.skill.act(
            Senses(now_s, self._odometer.pose, self._picture, self._scan, self._sounding, self._motors.last_goal)
        )
        if not isinstance(act, Ending):
            return act
        self._end(running.task, act)
        return None

    def _fault(self, running: _Running, needs: list[str], now_s: float) -> Ending | None:
        lost = [name for name in self._inputs.stale(now_s) if name in (*needs, "motor_controller")]
        if (
            isinstance(running.skill, Navigate)
            and self._inputs.age_s("behavior", now_s) > self._settings.cancel_after_s
        ):
            lost = lost or ["behavior or hearing"]
        if lost:
            return Ending("failed", f"nothing is arriving from {' or '.join(lost)}")
        if self._motors.fault or now_s < self._trusted_s:
            return Ending("failed", self._motors.fault or _OLD)
        if now_s - running.began_s > running.skill.limit_s:
            return Ending("timed_out", f"not done after {running.skill.limit_s:.0f} s")
        return None

    def _is_late(self, running: _Running, needs: list[str], now_s: float) -> bool:
        """The robot stands still long before its task is lost. Nav2 cannot be paused, and the lidar is slow."""
        ages_s = [self._inputs.age_s(name, now_s) for name in needs if name != "scan"]
        return not isinstance(running.skill, Navigate) and max(ages_s) > self._settings.pause_after_s

    def _skill_for(self, task: Task) -> Skill | Ending:
        body, pose, command = self._body, self._odometer.pose, task.command
        bearing = self._continuous(task.bearing) if task.bearing else None
        if command == STOP:
            return Ending("done", task.reason)
        if self._motors.refusal:
            return Ending("failed", self._motors.refusal)
        if command.verb in body.commands:
            if command == HOME:
                return TurnTo(0.0, Ending("done"))
            if command.verb == "go_to" and isinstance(body, Base | Arm):
                return self._going_to(task, body)
            if command.verb == "drive" and isinstance(body, Base):
                return Drive(body, pose, command.numbers[0])
            if command.verb == "turn":
                yaw_rad = clamp(pose.yaw_rad + math.radians(command.numbers[0]), body.max_yaw_rad)
                return TurnTo(yaw_rad, Ending("done"))
            if command.verb == "navigate":
                return Navigate(task)
            if bearing is None:
                return Ending("failed", "there is no bearing to turn to")
            if command == FACE_SOUND:
                return FaceSound(bearing, pose.yaw_rad, body.max_yaw_rad, self._settings.orienting)
            if command == COME and isinstance(body, Base):
                if bearing.mirror_rad is None and bearing.confidence >= _SURE_ENOUGH_TO_DRIVE:
                    return Come(body, pose, bearing.world_rad)
                return TurnTo(listening_yaw(bearing, pose.yaw_rad), Ending("unsure", "call again"))
        return Ending("failed", f"this robot cannot {command.verb}")

    def _going_to(self, task: Task, body: Base | Arm) -> Skill | Ending:
        target = task.command.arguments[0]
        if target not in body.targets:
            return Ending("failed", f"this robot cannot {task.command}")
        pursuit = PolicyEpisode(self._policy, target, task.sound.concept if task.sound else None)
        return GoTo(pursuit, body, self._odometer.pose.yaw_rad) if isinstance(body, Base) else Reach(pursuit, body)

    def _continuous(self, bearing: Bearing) -> Bearing:
        return replace(bearing, world_rad=bearing.world_rad - self._odometer.in_odom(0.0))

    def _end(self, task: Task, ending: Ending) -> None:
        self._results.append(TaskResult(task.id, task.command, ending.outcome, ending.reason))
        # Motion is sent with best effort, so one halt could be lost.
        self._running, self._halts_left = None, 3
