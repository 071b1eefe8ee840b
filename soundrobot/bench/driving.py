"""What the driving benchmarks share."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from soundrobot.audio.arrays import load_array
from soundrobot.bench.run import Run
from soundrobot.control.body import load_body
from soundrobot.control.policy import Policy
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.agent import Agent
from soundrobot.runtime.hearing import Hearing, load_recognizer
from soundrobot.runtime.settings import StackSettings
from soundrobot.sim import layouts, looks
from soundrobot.sim.simulation import Simulation
from soundrobot.sim.world import World

THINGS = "things"


class Course:
    """A fresh simulation and agent for each episode. Loads the models once."""

    def __init__(self, settings: StackSettings) -> None:
        self._settings, self._body = settings, load_body(settings.robot)
        self._array = load_array(settings.array or self._body.array)
        self._recognizer, self._policy = load_recognizer(settings), Policy(settings.model)
        self._world: World | None = None

    def episode(self, layout: layouts.Layout, rng: np.random.Generator) -> tuple[Simulation, Agent]:
        colours = looks.plain(rng, len(layout.things))
        if self._world:
            self._world.reset(layout, colours)
        else:
            self._world = World(self._body, layout, colours)
        hearing = Hearing(self._settings, self._array, self._recognizer)
        return Simulation(self._world, self._settings.sim.room, self._array, rng), Agent(
            self._settings, hearing, self._policy
        )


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
