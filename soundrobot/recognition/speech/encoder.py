"""The speech encoder and its pronouncing lexicon."""

import difflib
import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from soundrobot.audio.features import LogMelSettings, mel_power, under_peak
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.models import ModelFolder
from soundrobot.core.settings import validate
from soundrobot.core.types import Array
from soundrobot.recognition.speech.ctc import PhonemeTree

LEXICON = "lexicon.txt"
FRAME_S = 0.02
_COMMON_WORDS = 3000
# In the spectrogram's frames, of which two give one of the encoder's
_LONGEST_WINDOW = 496
_OVERLAP = 120


@dataclass(frozen=True)
class Encoding:
    frames: Array  # Each phoneme's probability, as (frame, phoneme)
    embedding: Array  # A unit vector, which is alike for the same word


class Encoder:
    def __init__(self, name: str | Path = "encoder") -> None:
        folder = ModelFolder.find(name, "encoder")
        self.id = folder.id
        self._features = validate(LogMelSettings, folder.manifest["features"], folder.path)
        self._session = folder.session()
        entries = (folder.path / LEXICON).read_text(encoding="utf-8").split()
        self.lexicon = dict(zip(entries[::2], entries[1::2], strict=True))  # The most frequent words first

    @cached_property
    def common_words(self) -> PhonemeTree:
        return PhonemeTree(list(dict.fromkeys(itertools.islice(self.lexicon.values(), _COMMON_WORDS))))

    def encode(self, clip: Array) -> Encoding:
        """A long clip is heard in windows that overlap. Its embedding is that of the last."""
        power = mel_power(clip, self._features)
        power = np.pad(power, [(0, 0), (0, max(-power.shape[1] % 4, 8 - power.shape[1]))], "edge")
        count = max(1, -((_OVERLAP - power.shape[1]) // (_LONGEST_WINDOW - _OVERLAP)))
        step = -(-(power.shape[1] - _OVERLAP) // (4 * count)) * 4
        pieces = []
        for number in range(count):
            mel = under_peak(power[:, number * step : (number + 1) * step + _OVERLAP], self._features)
            log_probabilities, embeddings = self._session.run(None, {"log_mel": mel[None]})
            first = _OVERLAP // 4 if number else 0
            last = -_OVERLAP // 4 if number < count - 1 else None
            pieces.append(log_probabilities[0, first:last])
        return Encoding(np.exp(np.concatenate(pieces).astype(float)), embeddings[0])

    def pronounce(self, word: str, spellings: Mapping[str, str]) -> str:
        """`spellings` has the phonemes of words that the lexicon lacks."""
        if word not in self.lexicon and word not in spellings:
            similar = difflib.get_close_matches(word, self.lexicon, 3)
            raise SoundrobotError(
                f"The word '{word}' is not among the {len(self.lexicon):,} English words of the lexicon"
                f"{', unlike ' + ', '.join(similar) if similar else ''}. "
                "If it is spelt as you meant, `soundrobot teach` works it out, with `sudo apt install espeak-ng`."
            )
        return spellings.get(word) or self.lexicon[word]
