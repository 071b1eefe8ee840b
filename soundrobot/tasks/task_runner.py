"""Runs the skill of the current task."""

import math
from collections import deque
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from pydantic import Field

from soundrobot.bodies.body import Body
from soundrobot.core.angles import wrap
from soundrobot.core.commands import STOP
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.freshness import Freshness
from soundrobot.core.odometer import Odometer
from soundrobot.core.poses import Pose
from soundrobot.core.records import STILL, Bearing, Goal, Odometry, Scan, Sources, Task, TaskResult, Velocity
from soundrobot.core.settings import Settings
from soundrobot.core.timeouts import Timeouts
from soundrobot.safety.heartbeats import MotorState
from soundrobot.skills.face_sound import OrientingSettings
from soundrobot.skills.skill import Ending, LatestPicture, Senses, Skill, Start, Toolkit, skills_of

_FIRST_PICTURE_S = 2.5  # The camera is read only while a task needs it.
_CAMERA_AHEAD_RAD = math.radians(10)
_BREAK_S = 1.5
_REDELIVERY_S = 3.5  # After a break in the link, DDS may take three seconds to deliver what was sent during it.
_OLD = "the link to the robot has only just returned"
_HALTS = 3  # Motion is sent with best effort, so one halt could be lost.


class PilotSettings(Settings):
    orienting: OrientingSettings = OrientingSettings()
    buzzer: bool = Field(default=True, description="Acknowledge each command on the TurtleBot3's buzzer.")
    navigator: Literal["nav2", "stand_in"] = Field(
        default="nav2",
        description="What carries out `navigate`. The simulation uses the stand-in, unless you set this.",
    )


@dataclass
class _Running:
    task: Task
    skill: Skill
    began_s: float
    has_seen: bool = False


class TaskRunner:
    """A task is a lease: it runs only while `behavior` keeps repeating it, and never starts twice."""

    def __init__(self, body: Body, toolkit: Toolkit, timeouts: Timeouts) -> None:
        self._body = body
        self._skills = skills_of(body)
        self.toolkit = toolkit  # Each task keeps the one that it began with.
        self._timeouts = timeouts
        self._inputs = Freshness(
            {
                "behavior": timeouts.task_behavior_s,
                "camera": timeouts.task_camera_s,
                "scan": timeouts.task_scan_s,
                "odometry": timeouts.task_odometry_s,
                "motor_controller": timeouts.task_motors_s,
            }
        )
        self._odometer = Odometer()
        self._picture: LatestPicture = lambda: np.zeros(0)
        self._scan: tuple[Scan, Pose] | None = None
        self._sounding: tuple[Bearing, ...] = ()
        self._running: _Running | None = None
        self._motors = MotorState()
        self._motors_s = 0.0
        self._trusted_s = 0.0
        self._begun: deque[str] = deque(maxlen=100)
        self._results: list[TaskResult] = []
        self._halts_left = 0

    @property
    def task(self) -> Task | None:
        return self._running.task if self._running else None

    @property
    def needs_camera(self) -> bool:
        return self._running is not None and "camera" in self._running.skill.needs

    def doubt(self, now_s: float) -> str:
        """Why a command that arrives now would be taken for an old one, if it would."""
        return _OLD if now_s < self._trusted_s else ""

    def on_motors(self, motors: MotorState, now_s: float) -> None:
        if self._motors_s and now_s - self._motors_s > _BREAK_S:
            self._trusted_s = now_s + _REDELIVERY_S
        self._motors = motors
        self._motors_s = now_s
        self._inputs.arrived("motor_controller", now_s)

    def on_odometry(self, odometry: Odometry, now_s: float) -> None:
        self._odometer.update(odometry)
        self._inputs.arrived("odometry", now_s)

    def on_camera(self, picture: LatestPicture, now_s: float) -> None:
        self._picture = picture
        self._inputs.arrived("camera", now_s)

    def place_camera(self, pose: Pose) -> None:
        """For later tasks, in place of what the robot's file says."""
        if camera := self._body.camera:
            placed = camera.model_copy(update={"forward_m": pose.x_m, "yaw_deg": math.degrees(pose.yaw_rad)})
            self._body = self._body.model_copy(update={"camera": placed})

    def on_scan(self, scan: Scan, now_s: float) -> None:
        self._scan = self._body.lidar.centred(scan) if self._body.lidar else scan, self._odometer.pose
        self._inputs.arrived("scan", now_s)

    def on_sources(self, sources: Sources) -> None:
        self._sounding = tuple(self._continuous(source.bearing) for source in sources.sources if source.sounding)

    def on_task(self, task: Task, now_s: float) -> bool:
        """Returns whether the task is new."""
        if not task.command.takes_over:
            # The running task goes on. Whoever sees this result sends the text.
            self._report(task, Ending("failed", _OLD) if task.sound and self.doubt(now_s) else Ending("done"))
            return True
        # A process that wakes from a hang finds the repeats waiting, but the lease has run out.
        if self._running and task.id == self._running.task.id and not self._inputs.is_fresh("behavior", now_s):
            self._end(task, Ending("failed", "nothing is arriving from behavior"))
        self._inputs.arrived("behavior", now_s)
        # A sender may use an id again after `behavior` has restarted. A stop must not be passed over for that.
        if task.id in self._begun and not (task.command == STOP and self._running):
            return False
        self._begun.append(task.id)
        if self._running:
            self._end(self._running.task, Ending("stopped" if task.command == STOP else "replaced"))
        if task.command == STOP:
            self._end(task, Ending("done", task.reason))
            return True
        try:
            self._running = _Running(task, self._skill_for(task), now_s)
        except SoundrobotError as error:
            self._end(task, Ending("failed", str(error)))
        return True

    def tick(self, now_s: float) -> tuple[Velocity | Goal | None, list[TaskResult]]:
        """The motion to ask for, or None while idle, and the tasks that ended."""
        motion = self._act(self._running, now_s) if self._running else None
        if motion is None and self._halts_left:
            motion = STILL
            self._halts_left -= 1
        elif motion is not None:
            self._halts_left = 0
        results = self._results
        self._results = []
        return motion, results

    def _act(self, running: _Running, now_s: float) -> Velocity | Goal | None:
        just_started = not self._motors_s and now_s - running.began_s < self._timeouts.task_motors_s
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
        act = act or self._step(running.skill, now_s)
        if not isinstance(act, Ending):
            return act
        self._end(running.task, act)
        return None

    def _step(self, skill: Skill, now_s: float) -> Velocity | Goal | Ending:
        senses = Senses(now_s, self._odometer.pose, self._picture, self._scan, self._sounding, self._motors.last_goal)
        try:
            return skill.act(senses)
        except SoundrobotError as error:
            return Ending("failed", str(error))

    def _fault(self, running: _Running, needs: list[str], now_s: float) -> Ending | None:
        lost = [name for name in self._inputs.stale(now_s) if name in (*needs, "motor_controller")]
        if not running.skill.can_pause and self._inputs.age_s("behavior", now_s) > self._timeouts.goal_behavior_s:
            lost = lost or ["behavior or hearing"]
        if lost:
            return Ending("failed", f"nothing is arriving from {' or '.join(lost)}")
        camera = self._body.camera
        if "camera" in needs and camera and abs(wrap(math.radians(camera.yaw_deg))) > _CAMERA_AHEAD_RAD:
            return Ending("failed", f"the camera must face forward, and is turned by {camera.yaw_deg:.0f}°")
        if fault := self._motors.fault or self.doubt(now_s):
            return Ending("failed", fault)
        if now_s - running.began_s > running.skill.limit_s:
            return Ending("timed_out", f"not done after {running.skill.limit_s:.0f} s")
        return None

    def _is_late(self, running: _Running, needs: list[str], now_s: float) -> bool:
        """The robot stands still long before its task is lost. The lidar is too slow for that."""
        ages_s = [self._inputs.age_s(name, now_s) for name in needs if name != "scan"]
        return running.skill.can_pause and max(ages_s) > self._timeouts.pause_s

    def _skill_for(self, task: Task) -> Skill:
        command = task.command
        if self._motors.refusal:
            raise SoundrobotError(self._motors.refusal)
        if command.verb not in self._skills:
            raise SoundrobotError(f"this robot cannot {command.verb}")
        command.check_targets(self.toolkit.targets)
        bearing = self._continuous(task.bearing) if task.bearing else None
        start = Start(task, self._body, self._odometer.pose, bearing, self.toolkit)
        return self._skills[command.verb](start, *command.arguments)

    def _continuous(self, bearing: Bearing) -> Bearing:
        return replace(bearing, world_rad=bearing.world_rad - self._odometer.in_odom(0.0))

    def _end(self, task: Task, ending: Ending) -> None:
        self._report(task, ending)
        self._running = None
        self._halts_left = _HALTS

    def _report(self, task: Task, ending: Ending) -> None:
        self._results.append(TaskResult(task.id, task.command, ending.outcome, ending.reason))
