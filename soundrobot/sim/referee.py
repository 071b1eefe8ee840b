"""Scores what the robot did about one spoken clip, from the ground truth."""

from dataclasses import dataclass

from soundrobot.core.commands import COME, STOP
from soundrobot.core.records import STILL, MotorOutput, Outcome, Sound, Task, TaskResult, Velocity
from soundrobot.scoring.outcomes import Score
from soundrobot.sim.success import ArmTrial, Trial, came_to_talker, trial_in
from soundrobot.sim.worlds.stage import Stage

_TIME_TO_ANSWER_S = 1.2
_TIME_TO_MARK_S = 2.6  # An everyday sound is reported later than a word.
_LONGEST_TASK_S = 60.0


@dataclass(frozen=True)
class Speech:
    start_s: float
    word_start_s: float
    word_end_s: float
    end_s: float


class Referee:
    """If the clip holds several commands, the last one counts."""

    def __init__(self, world: Stage, speech: Speech, limit_s: float) -> None:
        self._world = world
        self.speech = speech
        self._limit_s = limit_s
        self._earlier_collisions = world.collisions
        self._sound: Sound | None = None
        self._task: Task | None = None
        self._trial: Trial | ArmTrial | None = None
        self._ended: dict[str, Outcome] = {}
        self._reaction_s: float | None = None

    def on_sound(self, sound: Sound) -> None:
        obeyed = self._sound is not None and self._sound.command is not None
        if sound.label and sound.end_s > self.speech.start_s and (sound.command or not obeyed):
            self._sound = sound

    def on_task(self, task: Task) -> None:
        if task != self._task and task.sound and task.sound.end_s > self.speech.start_s:
            self._task = task
            self._reaction_s = self._reaction_s if task.step else None
            self._trial = trial_in(self._world, self._limit_s) if task.command.verb == "go_to" else None

    def on_result(self, result: TaskResult) -> None:
        self._ended[result.task_id] = result.outcome

    def on_output(self, output: MotorOutput, now_s: float) -> None:
        if (
            self._task
            and self._reaction_s is None
            and (output == STILL or not isinstance(output, Velocity) or self._task.command != STOP)
        ):
            self._reaction_s = round(now_s - self.speech.word_end_s, 3)

    def observe(self) -> None:
        if self._trial:
            self._trial.observe()

    @property
    def finished(self) -> bool:
        waited_s = self._world.now_s - self.speech.end_s
        settled = not self._busy and self._world.at_rest and (self._trial is None or self._trial.decided)
        patience_s = _TIME_TO_ANSWER_S if self._sound else _TIME_TO_MARK_S
        return waited_s > (patience_s if settled else _LONGEST_TASK_S)

    @property
    def _busy(self) -> bool:
        if (task := self._task) is None:
            return False
        goes_on = task.sound is not None and task.step < len(task.sound.then) and task.command != STOP
        return task.id not in self._ended or (goes_on and self._ended[task.id] == "done")

    def score(self) -> Score:
        sound = self._sound
        collisions = self._world.collisions - self._earlier_collisions
        came = self._task and self._task.command == COME and not collisions and came_to_talker(self._world)
        return Score(
            sound.label if sound else None,
            str(sound.command) if sound and sound.command else None,
            self._trial.reached if self._trial else "talker" if came else None,
            collisions,
            self._reaction_s,
        )
