"""The whole stack in one process, with no ROS: the same classes as the nodes, wired as the topics wire them."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from soundrobot.bodies.body import load_body
from soundrobot.core.commands import Command
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import (
    AudioBlock,
    Goal,
    MotorOutput,
    Odometry,
    Publication,
    Scan,
    Sound,
    Task,
    TaskResult,
)
from soundrobot.runtime.equipment import array_if_any, load_toolkit
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings
from soundrobot.safety.state_machine import SafetyStateMachine
from soundrobot.skills.learnt.policy import Policy
from soundrobot.skills.skill import LatestPicture
from soundrobot.tasks.behavior import Behavior
from soundrobot.tasks.task_runner import TaskRunner
from soundrobot.vision.finder import Finder

Event = Sound | Task | TaskResult | Publication


@dataclass(frozen=True)
class Decisions:
    task: Task | None
    results: list[TaskResult]
    output: MotorOutput | None
    published: list[Publication]


class Agent:
    def __init__(
        self,
        settings: StackSettings,
        hearing: Hearing | None = None,
        policy: Policy | None = None,
        finders: Sequence[Finder] = (),
    ) -> None:
        body = load_body(settings.robot)
        self._microphone = settings.microphone
        self._hearing = hearing or Hearing(settings, array_if_any(settings))
        self._behavior = Behavior(body, settings.behavior, settings.timeouts)
        self._runner = TaskRunner(body, load_toolkit(settings, policy, finders), settings.timeouts)
        self._behavior.set_listening(settings.listening)
        self.safety = SafetyStateMachine(body, settings.motors, settings.timeouts, watched=False)
        self._observers: list[Callable[[Event], object]] = []

    def observe(self, observer: Callable[[Event], object]) -> None:
        """It is called once with each sound, task, result and published text, as that happens."""
        self._observers.append(observer)

    def on_audio(self, block: AudioBlock, now_s: float) -> list[Sound]:
        sounds = self._hearing.on_audio(block)
        if not self._microphone.is_muted(block):
            self._behavior.on_hearing(block.end_s, now_s)
        if self._hearing.localizer and (sources := self._hearing.localizer.new_sources()):
            self._behavior.on_sources(sources)
            self._runner.on_sources(sources)
        for sound in sounds:
            self.on_command(sound)
        return sounds

    def on_command(self, command: Command | str | Sound) -> None:
        """Typed, or from a sound that was heard elsewhere. Text that is no command gets a result that says why."""
        if isinstance(command, Sound):
            self._behavior.on_sound(command)
            self._tell([command])
        elif isinstance(command, Command):
            self._behavior.on_command(command)
        else:
            with contextlib.suppress(SoundrobotError):
                self._behavior.on_text(command)

    def on_odometry(self, odometry: Odometry, now_s: float) -> None:
        self._hearing.on_odometry(odometry)
        self._runner.on_odometry(odometry, now_s)
        self.safety.actuator.on_odometry(odometry, now_s)

    def on_scan(self, scan: Scan, now_s: float) -> None:
        self._runner.on_scan(scan, now_s)
        self.safety.actuator.on_scan(scan, now_s)

    def on_camera(self, picture: LatestPicture, now_s: float) -> None:
        self._runner.on_camera(picture, now_s)

    def tick(self, now_s: float) -> Decisions:
        self._runner.on_motors(self.safety.heartbeat, now_s)
        tasks, refusals = self._behavior.messages(now_s)
        begun = [task for task in tasks if self._runner.on_task(task, now_s)]
        current = self._behavior.task(now_s)
        motion, results = self._runner.tick(now_s)
        for result in results:
            self._behavior.on_result(result)
        if isinstance(motion, Goal):
            self.safety.on_goal(motion, now_s)
        elif motion is not None:
            self.safety.on_motion(motion, now_s)
        published = [text for result in results if (text := result.publication)]
        decisions = Decisions(current, refusals + results, self.safety.step(now_s), published)
        self._tell([*begun, *published, *decisions.results])
        return decisions

    def _tell(self, events: Iterable[Event]) -> None:
        for event in events:
            for observer in self._observers:
                observer(event)
