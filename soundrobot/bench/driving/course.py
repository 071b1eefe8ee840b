"""What the driving benchmarks share."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from soundrobot.bench.run import Run
from soundrobot.bodies.body import load_body
from soundrobot.core.commands import Command
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import Concept, Sound
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.agent import Agent
from soundrobot.runtime.equipment import load_policy, mounted_array
from soundrobot.runtime.hearing import Hearing, load_recognizer
from soundrobot.runtime.settings import StackSettings
from soundrobot.sim import layouts, looks
from soundrobot.sim.episodes import run_typed
from soundrobot.sim.simulation import Simulation, build_world, task_layout
from soundrobot.sim.stage import Stage
from soundrobot.sim.success import EPISODE_S

THINGS = "things"


class Course:
    """A fresh simulation and agent for each episode. Loads the models once."""

    def __init__(self, settings: StackSettings, world: Stage | None = None) -> None:
        self._settings, self._array, self._body = settings, mounted_array(settings), load_body(settings.robot)
        self._recognizer, self._policy = load_recognizer(settings), load_policy(settings)
        self._world = world

    def __enter__(self) -> "Course":
        return self

    def __exit__(self, *_: object) -> None:
        if self._world:
            self._world.close()

    def episode(
        self, layout: layouts.Layout, rng: np.random.Generator, finish: looks.Looks | None = None
    ) -> tuple[Simulation, Agent]:
        if self._world:
            self._world.reset(layout, finish or looks.plain(rng, len(layout.things)))
        else:
            self._world = build_world(self._body, layout, rng)
        simulation = Simulation(self._world, self._settings.sim.room, self._array, rng)
        return simulation, Agent(self._settings, Hearing(self._settings, self._array, self._recognizer), self._policy)

    def attempt(
        self,
        run: Run,
        number: int,
        concept: Concept | None = None,
        finish: Callable[[np.random.Generator], looks.Looks] | None = None,
    ) -> tuple[bool, bool]:
        """Whether episode `number` reached its target, and whether it touched anything. The targets come in turn."""
        rng, targets = run.rng(number), self._body.targets
        if not targets:
            raise SoundrobotError("This benchmark needs a robot that can `go_to`: turtlebot or kuka.")
        target = targets[number % len(targets)]
        # With a concept, the command always names the first target, so it can tell the policy nothing.
        blind = Sound(0.0, 0.0, None, 1.0, Command("go_to", targets[:1]), concept=concept)
        episode = self.episode(task_layout(self._body, rng), rng, finish(rng) if finish else None)
        _, trial = run_typed(*episode, blind if concept else Command("go_to", (target,)), EPISODE_S)
        return trial.reached == target, trial.collisions > 0

    def arena_with_talker(self, rng: np.random.Generator) -> tuple[Simulation, Agent]:
        layout = layouts.arena(rng).with_talker(rng.uniform(-np.pi, np.pi), self._settings.sim.room.talker_distance_m)
        return self.episode(layout, rng)


def spoken_things(run: Run, count: int) -> Iterator[tuple[Path, str]]:
    """Unheard clips of the four words in turn, each with its target."""
    commands = SpeechCommands(run.data)
    goals = [
        (sound.label, sound.command.arguments[0])
        for sound in load_vocabulary(THINGS)
        if sound.command and sound.command.arguments
    ]
    clips = {word: run.some(commands.unheard(word), None) for word, _ in goals}
    for number in range(count):
        word, target = goals[number % len(goals)]
        yield clips[word][number // len(goals) % len(clips[word])], target
