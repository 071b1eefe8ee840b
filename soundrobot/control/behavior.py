"""Working memory and action linker: turns what was heard, or typed, into one task at a time."""

import itertools
import uuid

from pydantic import Field

from soundrobot.core.commands import STOP, Command
from soundrobot.core.freshness import Freshness
from soundrobot.core.records import Sound, Task, TaskResult
from soundrobot.core.settings import Settings


class BehaviorSettings(Settings):
    hearing_timeout_s: float = Field(default=0.45, gt=0, le=2)


class Behavior:
    """The robot may move only while it could hear `stop`."""

    def __init__(self, settings: BehaviorSettings) -> None:
        self._inputs = Freshness({"hearing": settings.hearing_timeout_s})
        # A restarted node must not reuse an id that the pilot has seen.
        prefix = uuid.uuid4().hex[:6]
        self._ids = (f"{prefix}-{number}" for number in itertools.count(1))
        self._task: Task | None = None

    def can_hear(self, now_s: float) -> bool:
        return self._inputs.is_fresh("hearing", now_s)

    def on_hearing(self, now_s: float) -> None:
        self._inputs.arrived("hearing", now_s)

    def on_sound(self, sound: Sound) -> None:
        if sound.command:
            self.on_command(sound.command, sound)

    def on_command(self, command: Command, sound: Sound | None = None) -> None:
        self._task = Task(next(self._ids), command, sound)

    def on_result(self, result: TaskResult) -> None:
        if self._task and self._task.id == result.task_id:
            self._task = None

    def task(self, now_s: float) -> Task | None:
        """What the robot should be doing now."""
        if self._task and self._task.command != STOP and not self.can_hear(now_s):
            self.on_command(STOP)
        return self._task
