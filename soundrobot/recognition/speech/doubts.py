"""The odds that something else was said than a sentence that fits."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from pydantic import Field

from soundrobot.core.settings import Settings
from soundrobot.core.types import Array
from soundrobot.recognition.listener import NOT_IN_THE_VOCABULARY
from soundrobot.recognition.speech.ctc import align, probability
from soundrobot.recognition.speech.encoder import Encoder
from soundrobot.recognition.speech.phonemes import BLANK
from soundrobot.recognition.speech.search import Word

_CLEAR_WORD = 0.3
_STRETCH_FRAMES = 12
_ONE_WORD = 4  # Phonemes
_LENIENCY = 2.0
_HOPELESS_NATS = 30.0


class WordSettings(Settings):
    rival_weight: float = Field(
        default=0.005, ge=0, description="How probable another English word is, against one of the vocabulary"
    )
    chance_per_phoneme: float = Field(
        default=0.04, gt=0, lt=1, description="That a sound which is no word fits a phoneme"
    )
    other_phrase_weight: float = Field(
        default=1e-3, ge=0, description="How probable the best fit of all is, against a stretch of the vocabulary"
    )


@dataclass(frozen=True)
class Doubt:
    odds: float
    reason: str
    first: int = 0  # The frames of its first and last phonemes
    last: int = 0


class Doubts:
    """Each word is set against the common words, and each stretch against whatever fits it best.

    Judged as a whole, a long sentence would outweigh the one "don't" or "off" that changes it.
    """

    def __init__(self, encoder: Encoder, settings: WordSettings) -> None:
        self._encoder = encoder
        self._settings = settings

    def of(self, words: Sequence[Word], frames: Array, fit: float) -> Doubt:
        """`fit` is their probability, against the best single path through the frames."""
        settings = self._settings
        phonemes = "".join(sounds for _, sounds in words)
        alignment = align(frames, phonemes)
        spoken = np.flatnonzero(alignment.spoken >= 0)
        worst_nats = np.convolve(alignment.shortfalls, np.ones(_STRETCH_FRAMES)).max()
        # Noise fits a short word by chance far more easily than a long one.
        chance = settings.chance_per_phoneme ** len(phonemes) + frames[:, BLANK].prod()
        by_chance = (chance / (fit * frames.max(axis=1).prod() + 1e-300), "it was too faint or unclear")
        # The more has been heard that fits, the less likely it is that something else was meant.
        lenience = min(1.0, _ONE_WORD / len(phonemes)) ** _LENIENCY
        doubts = [(settings.other_phrase_weight * math.exp(min(worst_nats, 200)), NOT_IN_THE_VOCABULARY)]
        if worst_nats < _HOPELESS_NATS:
            ends = list(itertools.accumulate(len(sounds) for _, sounds in words))
            joins = [_join(alignment.spoken, end) for end in ends[:-1]]
            doubts += [self._rival(word, part) for word, part in zip(words, np.split(frames, joins), strict=True)]
        doubts = [by_chance, *((odds * lenience, reason) for odds, reason in doubts)]
        return Doubt(sum(odds for odds, _ in doubts), max(doubts)[1], int(spoken[0]), int(spoken[-1]))

    def _rival(self, word: Word, frames: Array) -> tuple[float, str]:
        text, phonemes = word
        own = probability(frames, phonemes) + 1e-300
        if own > _CLEAR_WORD:
            return 0.0, ""
        rivals = self._encoder.common_words.probabilities(frames) * self._frequencies
        rival = self._spellings[self._encoder.common_words.strings[int(rivals.argmax())]]
        return self._settings.rival_weight * rivals.sum() / own, f"'{text}' was more like '{rival}'"

    @cached_property
    def _frequencies(self) -> Array:
        ranks = np.arange(len(self._encoder.common_words.strings))
        frequencies: Array = (600 / (ranks + 150)) ** 0.7
        return frequencies

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {phonemes: word for word, phonemes in reversed(self._encoder.lexicon.items())}


def _join(spoken: Array, place: int) -> int:
    """The frame halfway between the phoneme at that place in the string and the one before."""
    return int(np.flatnonzero(spoken == place - 1)[-1] + np.flatnonzero(spoken == place)[0] + 1) // 2
