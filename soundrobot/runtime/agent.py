"""The whole stack in one process, with no ROS: the same classes as the nodes, wired as the topics wire them."""

from dataclasses import dataclass

from soundrobot.bodies.body import load_body
from soundrobot.core.commands import Command
from soundrobot.core.records import AudioBlock, Goal, MotorOutput, Odometry, Scan, Sound, Task, TaskResult
from soundrobot.runtime.equipment import load_toolkit
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings
from soundrobot.safety.motor_control import MotorControl
from soundrobot.skills.learnt.policy import Policy
from soundrobot.skills.skill import LatestPicture
from soundrobot.tasks.behavior import Behavior
from soundrobot.tasks.task_runner import TaskRunner


@dataclass(frozen=True)
class Decisions:
    task: Task | None
    results: list[TaskResult]
    output: MotorOutput | None


class Agent:
    def __init__(self, settings: StackSettings, hearing: Hearing, policy: Policy | None = None) -> None:
        body = load_body(settings.robot)
        self._hearing = hearing
        self._behavior = Behavior(body, settings.behavior, settings.timeouts)
        self._runner = TaskRunner(body, load_toolkit(settings, policy), settings.timeouts)
        self._microphone = settings.microphone
        self._control = MotorControl(body, settings.motors, settings.timeouts, watched=False)
        self._motors = self._control.motors

    def on_audio(self, block: AudioBlock, now_s: float) -> list[Sound]:
        sounds = self._hearing.on_audio(block)
        if not self._microphone.is_muted(block):
            self._behavior.on_hearing(block.end_s, now_s)
        if self._hearing.localizer and (sources := self._hearing.localizer.new_sources()):
            self._behavior.on_sources(sources)
            self._runner.on_sources(sources)
        for sound in sounds:
            self._behavior.on_sound(sound)
        return sounds

    def on_command(self, command: Command | Sound) -> None:
        """Typed, or from a sound that was heard elsewhere."""
        if isinstance(command, Sound):
            self._behavior.on_sound(command)
        else:
            self._behavior.on_command(command)

    def on_odometry(self, odometry: Odometry, now_s: float) -> None:
        self._hearing.on_odometry(odometry)
        self._runner.on_odometry(odometry, now_s)
        self._motors.on_odometry(odometry, now_s)

    def on_scan(self, scan: Scan, now_s: float) -> None:
        self._runner.on_scan(scan, now_s)
        self._motors.on_scan(scan, now_s)

    def on_camera(self, picture: LatestPicture, now_s: float) -> None:
        self._runner.on_camera(picture, now_s)

    def tick(self, now_s: float) -> Decisions:
        self._runner.on_motors(self._control.state, now_s)
        for message in self._behavior.messages(now_s):
            self._runner.on_task(message, now_s)
        task = self._behavior.task(now_s)
        motion, results = self._runner.tick(now_s)
        for result in results:
            self._behavior.on_result(result)
        if isinstance(motion, Goal):
            self._control.on_goal(motion, now_s)
        elif motion is not None:
            self._control.on_motion(motion, now_s)
        return Decisions(task, results, self._control.command(now_s))
