"""Working memory and action linker: turns what was heard, or typed, into one task at a time."""

import itertools
import math
import uuid
from collections import deque
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import Field

from soundrobot.control.body import Body
from soundrobot.core.commands import FACE_SOUND, HOME, STOP, Command
from soundrobot.core.freshness import Freshness
from soundrobot.core.records import Bearing, Sound, Sources, Task, TaskResult
from soundrobot.core.settings import Settings

_LAGS_KEPT = 600  # A minute of heartbeats


class BehaviorSettings(Settings):
    hearing_timeout_s: float = Field(default=0.45, gt=0, le=2)
    orient_to_any_sound: bool = Field(default=False, description="Face each sound as it starts, as the iCub does")


@dataclass
class WorkingMemory:
    """The third part of the iCub's, the prior, lives with the map."""

    sound_present: bool = False
    action: Literal["not_executed", "in_progress", "executed"] = "not_executed"


class Behavior:
    """The robot may move only while it could hear `stop`."""

    def __init__(self, body: Body, settings: BehaviorSettings) -> None:
        self._body, self._settings = body, settings
        self._inputs = Freshness({"hearing": settings.hearing_timeout_s})
        # A restarted node must not reuse an id that the pilot has seen.
        prefix = uuid.uuid4().hex[:6]
        self._ids = (f"{prefix}-{number}" for number in itertools.count(1))
        self._task: Task | None = None
        self._busy_s = -math.inf
        self._lags_s: deque[float] = deque(maxlen=_LAGS_KEPT)
        self._away_from_home = False
        self.memory = WorkingMemory()

    def can_hear(self, now_s: float) -> bool:
        return self._inputs.is_fresh("hearing", now_s)

    def on_hearing(self, heard_until_s: float, now_s: float) -> None:
        """Hearing that has fallen behind does not count. Lag is judged against the usual, as clocks may differ."""
        self._lags_s.append(now_s - heard_until_s)
        # Not the least: one reading taken before the clock had started would leave the robot deaf.
        usual_s = sorted(self._lags_s)[len(self._lags_s) // 3]
        if self._lags_s[-1] - usual_s <= self._settings.hearing_timeout_s:
            self._inputs.arrived("hearing", now_s)

    def on_sound(self, sound: Sound) -> None:
        if sound.command:
            self._begin(sound.command, sound.bearing, sound)

    def on_command(self, command: Command) -> None:
        self._begin(command)

    def on_sources(self, sources: Sources) -> None:
        sounding = [source.bearing for source in sources.sources if source.sounding]
        self.memory.sound_present = bool(sounding)
        if sounding and self._settings.orient_to_any_sound and self.memory.action == "not_executed":
            self._begin(FACE_SOUND, sounding[0])

    def on_result(self, result: TaskResult) -> None:
        if self._task and self._task.id == result.task_id:
            self._task, self.memory.action = None, "executed"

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
        self._task, self.memory.action = Task(next(self._ids), command, bearing, sound), "in_progress"
        # After `stop` nothing moves, not even to go home.
        if command in (FACE_SOUND, HOME, STOP):
            self._away_from_home = command == FACE_SOUND and self._body.home_after_s < math.inf
