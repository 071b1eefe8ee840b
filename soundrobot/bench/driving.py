"""What the driving benchmarks share."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from soundrobot.bench.run import Run
from soundrobot.control.body import load_body
from soundrobot.control.policy import Policy
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.agent import Agent
from soundrobot.runtime.hearing import Hearing, load_recognizer
from soundrobot.runtime.settings import StackSettings
from soundrobot.runtime.wiring import mounted_array
from soundrobot.sim import layouts, looks
from soundrobot.sim.simulation import Simulation, build_world
from soundrobot.sim.stage import Stage

THINGS = "things"


class Course:
    """A fresh simulation and agent for each episode. Loads the models once."""

    def __init__(self, settings: StackSettings) -> None:
        self._settings, self._array = settings, mounted_array(settings)
        self._recognizer, self._policy = load_recognizer(settings), Policy(settings.model)
        self._world: Stage | None = None

    def __enter__(self) -> "Course":
        return self

    def __exit__(self, *_: object) -> None:
        if self._world:
            self._world.close()

    def episode(self, layout: layouts.Layout, rng: np.random.Generator) -> tuple[Simulation, Agent]:
        if self._world:
            self._world.reset(layout, looks.plain(rng, len(layout.things)))
        else:
            self._world = build_world(load_body(self._settings.robot), layout, rng)
        simulation = Simulation(self._world, self._settings.sim.room, self._array, rng)
        return simulation, Agent(self._settings, Hearing(self._settings, self._array, self._recognizer), self._policy)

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
