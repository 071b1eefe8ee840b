"""What every benchmark is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from soundrobot.core.errors import SoundrobotError
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.datasets.speech_corpora import HeldOut
from soundrobot.runtime.settings import StackSettings

Item = TypeVar("Item")


@dataclass(frozen=True)
class Run:
    settings: StackSettings
    data_folder: Path | None
    count: int | None
    seed: int
    recipe: str = "events"  # For everyday sounds
    sounds: str | None = None
    textures: Path | None = None
    part: HeldOut = "test"

    @property
    def data(self) -> Path:
        if self.data_folder is None:
            raise SoundrobotError("This benchmark needs recordings: give --data FOLDER, or set SOUNDROBOT_DATA.")
        return self.data_folder

    def rng(self, trial: int = 0) -> np.random.Generator:
        """The first number keeps these layouts apart from any that training drew."""
        return np.random.default_rng([2**32 - 1, self.seed, trial])

    def unheard_words(self, count: int) -> list[Path]:
        commands = SpeechCommands(self.data)
        return self.some([clip for word in commands.words for clip in commands.unheard(word)], count)

    def some(self, items: Sequence[Item], count: int | None) -> list[Item]:
        return [items[index] for index in self.rng().permutation(len(items))[:count]]
