"""Working memory and action linker: turns what was heard, or typed, into one task at a time."""

import itertools
import math
import uuid
from collections import deque
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import Field

from soundrobot.bodies.body import Body
from soundrobot.core.commands import FACE_SOUND, HOME, STOP, Command, parse_sentence
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import Outcome, Sound, Sources, Task, TaskResult
from soundrobot.core.settings import Settings
from soundrobot.core.timeouts import Timeouts
from soundrobot.tasks.hearing_check import HearingCheck


class BehaviorSettings(Settings):
    orient_to_any_sound: bool = Field(default=False, description="Face each sound as it starts, with no command.")
    narrate: bool = Field(default=False, description="Print what is heard and done. `soundrobot robot` sets it.")


@dataclass
class WorkingMemory:
    """The third part of the iCub's, the prior, lives with the map."""

    sound_present: bool = False
    action: Literal["not_executed", "in_progress", "executed"] = "not_executed"


@dataclass
class _Rest:
    """The tasks of a sentence that wait for the one before them."""

    tasks: list[Task]
    ending: Outcome | None = None  # Once a later order has cut the sentence short


class Behavior:
    """The robot may move only while it could hear `stop`. Every command gets one result: from the pilot, or here."""

    def __init__(self, body: Body, settings: BehaviorSettings, timeouts: Timeouts) -> None:
        self._body = body
        self._settings = settings
        self.hearing = HearingCheck(timeouts.hearing_s)
        self.memory = WorkingMemory()
        self.refusal = ""  # While it is set, only `stop` is obeyed.
        # A restarted node must not reuse an id that the pilot has seen.
        prefix = uuid.uuid4().hex[:6]
        self._ids = (f"{prefix}-{number}" for number in itertools.count(1))
        self._given_ids: deque[str] = deque(maxlen=100)
        self._task: Task | None = None
        self._unsent: list[Task] = []
        self._rests: dict[str, _Rest] = {}  # By the id of the task before them
        self._results: list[TaskResult] = []
        self._renewable = False
        self._busy_s = -math.inf
        self._typed_stop_s = -math.inf  # On the audio's clock
        self._away_from_home = False

    def on_hearing(self, heard_until_s: float, now_s: float) -> None:
        if heard_until_s < self.hearing.heard_until_s:
            self._typed_stop_s = -math.inf
        self._renewable |= self.hearing.update(heard_until_s, now_s)

    def set_listening(self, listening: bool) -> None:
        """However short a pause is, nothing resumes after it."""
        self.hearing.paused = not listening
        if not listening and (self._task or self._rests or self._away_from_home):
            self._order(Task(next(self._ids), STOP, reason=self.hearing.trouble))

    def on_sound(self, sound: Sound) -> None:
        if sound.command is None:
            return
        commands = enumerate((sound.command, *sound.then))
        tasks = [Task(next(self._ids), command, sound.bearing, sound, step=step) for step, command in commands]
        # A sound is reported when it ends, so one that began before a typed `stop` must not undo it.
        if sound.command == STOP or sound.start_s >= self._typed_stop_s:
            self._order(*tasks)
        else:
            self._answer(tasks, "stopped", "it was said before a typed stop")

    def on_text(self, text: str, doubt: str = "", task_id: str = "") -> None:
        """Text that is no command gets a result, and raises too. With a `doubt`, only `stop` is obeyed.

        A `task_id` goes to the last task, which is done only if they all are.
        """
        if task_id in self._given_ids:
            if parse_sentence(text) != [STOP]:
                raise SoundrobotError(f"The id '{task_id[:80]}' has been used.")
            task_id = ""  # The pilot would pass over a task that it has seen.
        if task_id:
            self._given_ids.append(task_id)
        try:
            commands = parse_sentence(text)
        except SoundrobotError as error:
            self._results.append(TaskResult(task_id or next(self._ids), None, "failed", str(error)))
            raise
        tasks = [Task(next(self._ids), command, step=step) for step, command in enumerate(commands)]
        tasks[-1] = replace(tasks[-1], id=task_id or tasks[-1].id)
        if commands == [STOP]:
            self._typed_stop_s = self.hearing.heard_until_s
        elif doubt:
            self._answer(tasks, "failed", doubt)
            return
        self._order(*tasks)

    def cancel(self, task_id: str) -> None:
        waiting = (task for rest in self._rests.values() if not rest.ending for task in rest.tasks)
        if any(task and task.id == task_id for task in (self._task, *waiting)):
            self.on_command(STOP, "a task was cancelled")

    def on_command(self, command: Command, reason: str = "") -> None:
        if command == STOP:
            self._typed_stop_s = self.hearing.heard_until_s
        self._order(Task(next(self._ids), command, reason=reason))

    def on_sources(self, sources: Sources) -> None:
        sounding = [source.bearing for source in sources.sources if source.sounding]
        self.memory.sound_present = bool(sounding)
        idle = self.memory.action == "not_executed" and not (self.refusal or self._rests or self.hearing.paused)
        if sounding and idle and self._settings.orient_to_any_sound:
            self._order(Task(next(self._ids), FACE_SOUND, sounding[0]))

    def on_result(self, result: TaskResult) -> None:
        if self._task and self._task.id == result.task_id:
            self._task = None
            self.memory.action = "executed"
        if (rest := self._rests.pop(result.task_id, None)) is None:
            return
        if rest.ending:
            self._answer(rest.tasks, rest.ending)
        elif result.outcome == "done":
            self._begin(*rest.tasks)
        else:
            self._answer(rest.tasks, "failed", f"`{result.command}` came before it, and was not done")

    def end_without_motors(self, task: Task) -> TaskResult:
        """In place of the pilot, on a robot that only hears."""
        if task.command.moves:
            result = TaskResult(task.id, task.command, "failed", "this robot only hears")
        else:
            result = TaskResult(task.id, task.command, "done", task.reason)
        self.on_result(result)
        return result

    def messages(self, now_s: float) -> tuple[list[Task], list[TaskResult]]:
        """The tasks for the pilot, and the results of those that it will never see.

        The task is repeated for each sign of hearing, so it lapses as soon as they do.
        """
        current = self.task(now_s)
        due = []
        while self._unsent:
            task = self._unsent.pop(0)
            # Words from before a break in hearing are old, even if they only send a text.
            if task.command != STOP and (task.command.moves or task.sound) and not self.hearing.works(now_s):
                self._answer([task], "failed", self.hearing.trouble)
            elif task.command.moves and task is not current:
                self._answer([task], "stopped" if current and current.command == STOP else "replaced")
            else:
                due.append(task)
        if current and current not in due and (self._renewable or current.command == STOP):
            due.append(current)
        self._renewable = False
        results = self._results
        self._results = []
        return due, results

    def task(self, now_s: float) -> Task | None:
        """What the robot should be doing now."""
        if self._task or self._rests or self.memory.sound_present:
            self._busy_s = now_s
        elif not self._away_from_home:
            self.memory.action = "not_executed"
        elif now_s - self._busy_s >= self._body.home_after_s:
            self._order(Task(next(self._ids), HOME))
        if self._task and self._task.command != STOP and not self.hearing.works(now_s):
            self._order(Task(next(self._ids), STOP, reason=self.hearing.trouble))
        return self._task

    def _order(self, *tasks: Task) -> None:
        """A new sentence ends what is left of any other, unless it only publishes."""
        stops = tasks[0].command == STOP
        if self.refusal and not stops:
            self._answer(list(tasks), "failed", self.refusal)
            return
        if any(task.command.takes_over for task in tasks):
            for rest in self._rests.values():
                rest.ending = rest.ending or ("stopped" if stops else "replaced")
        self._begin(*tasks)

    def _begin(self, task: Task, *later: Task) -> None:
        self._unsent.append(task)
        if later:
            # After `stop` nothing moves: not the rest of its own sentence, and not even to go home.
            self._rests[task.id] = _Rest(list(later), "stopped" if task.command == STOP else None)
        if task.command.takes_over:
            self._task = task
            self.memory.action = "in_progress"
        if task.command in (FACE_SOUND, HOME, STOP):
            self._away_from_home = task.command == FACE_SOUND and self._body.home_after_s < math.inf

    def _answer(self, tasks: list[Task], outcome: Outcome, reason: str = "") -> None:
        for task in tasks:
            self._results.append(result := TaskResult(task.id, task.command, outcome, reason))
            self.on_result(result)
