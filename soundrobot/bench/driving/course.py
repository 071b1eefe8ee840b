"""What the driving benchmarks share."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from soundrobot.bench.run import Run
from soundrobot.core.commands import Command
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import Concept, Sound
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.sim.episodes import Episodes, run_typed
from soundrobot.sim.scenery import looks
from soundrobot.sim.success import EPISODE_S
from soundrobot.sim.worlds.choice import task_layout

THINGS = "things"


class Course(Episodes):
    def attempt(
        self,
        run: Run,
        number: int,
        concept: Concept | None = None,
        finish: Callable[[np.random.Generator], looks.Looks] | None = None,
    ) -> tuple[bool, bool]:
        """Whether episode `number` reached its target, and whether it touched anything. The targets come in turn."""
        rng = run.rng(number)
        targets = self._body.targets
        if not targets:
            raise SoundrobotError("This benchmark needs a robot that can `go_to`: turtlebot or kuka.")
        target = targets[number % len(targets)]
        # With a concept, the command always names the first target, so it can tell the policy nothing.
        blind = Sound(0.0, 0.0, None, 1.0, Command("go_to", targets[:1]), concept=concept)
        episode = self.episode(task_layout(self._body, rng), rng, finish(rng) if finish else None)
        _, trial = run_typed(*episode, blind if concept else Command("go_to", (target,)), EPISODE_S)
        return trial.reached == target, trial.collisions > 0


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
