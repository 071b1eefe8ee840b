"""The word encoder and its pronouncing lexicon."""

import difflib
import re
from pathlib import Path

import numpy as np

from soundrobot.audio.features import LogMelSettings, log_mel
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.models import ModelFolder
from soundrobot.core.settings import validate
from soundrobot.core.types import Array

LEXICON = "lexicon.txt"
FRAME_S = 0.02


class Encoder:
    def __init__(self, name: str | Path = "encoder") -> None:
        folder = ModelFolder.find(name, "encoder")
        self._features = validate(LogMelSettings, folder.manifest["features"], folder.path)
        self._session = folder.session()
        entries = (folder.path / LEXICON).read_text(encoding="utf-8").split()
        self.lexicon = dict(zip(entries[::2], entries[1::2], strict=True))  # The most frequent words first

    def phonemes(self, clip: Array) -> Array:
        """Each phoneme's probability, as (frame, phoneme)."""
        log_probabilities = self._session.run(["phonemes"], {"log_mel": log_mel(clip, self._features)[None]})[0]
        probabilities: Array = np.exp(log_probabilities[0].astype(float))
        return probabilities

    def pronounce(self, phrase: str) -> str:
        words = re.findall(r"[\w']+", phrase.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")) or [phrase]
        for word in words:
            if word not in self.lexicon:
                similar = difflib.get_close_matches(word, self.lexicon, 3)
                raise SoundrobotError(
                    f"The word '{word}' is not among the {len(self.lexicon):,} English words that can be typed. "
                    f"Spell it with words that sound the same{': ' + ', '.join(similar) + '?' if similar else '.'}"
                )
        return "".join(self.lexicon[word] for word in words)
