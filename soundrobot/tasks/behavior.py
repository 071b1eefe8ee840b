"""Working memory and action linker: turns what was heard, or typed, into one task at a time."""

import itertools
import math
import uuid
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import Field

from soundrobot.bodies.body import Body
from soundrobot.core.commands import FACE_SOUND, HOME, STOP, Command
from soundrobot.core.freshness import Freshness
from soundrobot.core.lag import Lag
from soundrobot.core.records import Bearing, Sound, Sources, Task, TaskResult
from soundrobot.core.settings import Settings
from soundrobot.core.timeouts import Timeouts

# What was said or typed while the robot could not hear arrives just after it can again.
_BACKLOG_S = 0.6


class BehaviorSettings(Settings):
    orient_to_any_sound: bool = Field(default=False, description="Face each sound as it starts, as the iCub does")
    narrate: bool = Field(default=False, description="Print what is heard and done")


@dataclass
class WorkingMemory:
    """The third part of the iCub's, the prior, lives with the map."""

    sound_present: bool = False
    action: Literal["not_executed", "in_progress", "executed"] = "not_executed"


class Behavior:
    """The robot may move only while it could hear `stop`."""

    def __init__(self, body: Body, settings: BehaviorSettings, timeouts: Timeouts = Timeouts()) -> None:
        self._body, self._settings = body, settings
        self._inputs = Freshness({"hearing": timeouts.hearing_s})
        self._timeouts = timeouts
        # A restarted node must not reuse an id that the pilot has seen.
        prefix = uuid.uuid4().hex[:6]
        self._ids = (f"{prefix}-{number}" for number in itertools.count(1))
        self._task: Task | None = None
        self._busy_s = -math.inf
        self._heard_until_s = self._typed_stop_s = -math.inf  # On the audio's clock
        self._lag = Lag()
        self._caught_up_s: float | None = None
        self._renewable = False
        self._announcements: list[Task] = []
        self._away_from_home = False
        self.memory = WorkingMemory()

    def can_hear(self, now_s: float) -> bool:
        return self._inputs.is_fresh("hearing", now_s) and now_s >= (self._caught_up_s or 0.0)

    def on_hearing(self, heard_until_s: float, now_s: float) -> None:
        """Hearing that has fallen behind does not count."""
        if heard_until_s < self._heard_until_s:
            self._typed_stop_s = -math.inf
        self._heard_until_s = heard_until_s
        if self._lag.update(heard_until_s, now_s) > self._timeouts.hearing_s:
            return
        if not self._inputs.is_fresh("hearing", now_s):
            self._caught_up_s = now_s if self._caught_up_s is None else now_s + _BACKLOG_S
        self._inputs.arrived("hearing", now_s)
        self._renewable = True

    def on_sound(self, sound: Sound) -> None:
        # A sound is reported when it ends, so one that began before a typed `stop` must not undo it.
        if sound.command and (sound.command == STOP or sound.start_s >= self._typed_stop_s):
            self._begin(sound.command, sound.bearing, sound)

    def on_command(self, command: Command) -> None:
        if command == STOP:
            self._typed_stop_s = self._heard_until_s
        self._begin(command)

    def on_sources(self, sources: Sources) -> None:
        sounding = [source.bearing for source in sources.sources if source.sounding]
        self.memory.sound_present = bool(sounding)
        if sounding and self._settings.orient_to_any_sound and self.memory.action == "not_executed":
            self._begin(FACE_SOUND, sounding[0])

    def on_result(self, result: TaskResult) -> None:
        if self._task and self._task.id == result.task_id:
            self._task, self.memory.action = None, "executed"

    def messages(self, now_s: float) -> list[Task]:
        """What to tell the pilot. The task is repeated for each sign of hearing, so it lapses as soon as they do."""
        task = self.task(now_s)
        # Words from before a break in hearing are old, even if they only send a text.
        due = [each for each in self._announcements if not each.sound or self.can_hear(now_s)]
        if task and (self._renewable or task.command == STOP):
            due.append(task)
        self._renewable, self._announcements = False, []
        return due

    def task(self, now_s: float) -> Task | None:
        """What the robot should be doing now."""
        if self._task or self.memory.sound_present:
            self._busy_s = now_s
        elif not self._away_from_home:
            self.memory.action = "not_executed"
        elif now_s - self._busy_s >= self._body.home_after_s:
            self._begin(HOME)
        if self._task and self._task.command != STOP and not self.can_hear(now_s):
            self._begin(STOP)
            self._task = replace(self._task, reason="the robot cannot hear")
        return self._task

    def _begin(self, command: Command, bearing: Bearing | None = None, sound: Sound | None = None) -> None:
        task = Task(next(self._ids), command, bearing, sound)
        if command.verb == "publish":
            self._announcements.append(task)
            return
        self._task, self._renewable, self.memory.action = task, True, "in_progress"
        # After `stop` nothing moves, not even to go home.
        if command in (FACE_SOUND, HOME, STOP):
            self._away_from_home = command == FACE_SOUND and self._body.home_after_s < math.inf
