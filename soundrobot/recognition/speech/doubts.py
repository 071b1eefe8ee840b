"""The odds that something else was said than a sentence that fits."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property

import numpy as np

from soundrobot.core.types import Array
from soundrobot.recognition.listener import NOT_IN_THE_VOCABULARY
from soundrobot.recognition.speech.ctc import align, probability
from soundrobot.recognition.speech.encoder import Encoder
from soundrobot.recognition.speech.phonemes import BLANK
from soundrobot.recognition.speech.search import Word

UNCLEAR = "it was too faint or unclear"
_STRETCH_FRAMES = 16
_USUAL_SURPLUS = 1.5
_ONE_WORD = 4  # Phonemes
_CLEAR_WORD = 0.5
_MOST_DOUBTED = 2
_HOPELESS_NATS = 2.5  # For each phoneme
_PLAIN_RIVAL = 0.1
_FAINT_NATS = 0.5


@dataclass(frozen=True)
class Signs:
    """Each is greater where the sentence is less likely to be what was said."""

    misfit: float  # Of the whole: the logarithm of its nats for each phoneme
    worst_word: float  # Its nats for each phoneme
    surplus: float  # Phonemes that were heard in one stretch, and that the sentence does not have
    rivals: float  # How much better other English words fit
    plain_rival: float  # The same, for one that is clearly heard, and is not just this word with a sound missing
    other_meanings: float  # How well the vocabulary's other meanings fit
    brevity: float  # The less there is to hear, the more easily chance fits it.

    @property
    def log_odds_against(self) -> float:
        return _BIAS + float(np.dot(astuple(self), astuple(_WEIGHTS)))


# A logistic regression on the tuning data of the speech benchmarks
_WEIGHTS = Signs(
    misfit=0.85, worst_word=0.5, surplus=1.89, rivals=0.25, plain_rival=0.11, other_meanings=0.17, brevity=1.08
)
_BIAS = 1.35  # 0.6 above the fitted one, as a wrong command costs more than a missed one


@dataclass(frozen=True)
class Doubt:
    signs: Signs
    reason: str
    first: int  # The frames of the sentence's first and last phonemes
    last: int


class Doubts:
    """Judged only as a whole, a long sentence would outweigh the one "don't" or "off" that changes it."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def of(self, words: Sequence[Word], frames: Array, other_meanings: float = 0.0, briefest: int = 0) -> Doubt:
        """`other_meanings` are their odds against this one. Of several commands, `briefest` has the fewest phonemes."""
        lengths = np.array([len(phonemes) for _, phonemes in words])
        count = int(lengths.sum())
        spoken = align(frames, "".join(phonemes for _, phonemes in words))
        parts = np.split(frames, [_join(spoken, end) for end in itertools.accumulate(lengths[:-1])])
        fits = [probability(part, phonemes) + 1e-100 for part, (_, phonemes) in zip(parts, words, strict=True)]
        nats = np.maximum(-np.log(fits), 0.0)
        has_a_chance = nats.sum() < _HOPELESS_NATS * count + 10
        doubted = np.argsort(-nats / lengths)[: _MOST_DOUBTED if has_a_chance else 0]
        rivals = [self._rivals(words[each], parts[each], fits[each]) for each in doubted if fits[each] < _CLEAR_WORD]
        plain_odds, reason = max([(1.0, NOT_IN_THE_VOCABULARY), *(plain for _, plain in rivals)])
        signs = Signs(
            misfit=math.log(0.02 + nats.sum() / count),
            worst_word=float((nats / lengths).max()),
            surplus=max(0.0, _surplus(frames, spoken) - _USUAL_SURPLUS),
            rivals=math.log1p(sum(odds for odds, _ in rivals)) * min(1.0, _ONE_WORD / count),
            plain_rival=math.log(plain_odds),
            other_meanings=math.log(other_meanings + 1e-3),
            brevity=-math.log(briefest or count),
        )
        if signs.surplus > 1:
            reason = NOT_IN_THE_VOCABULARY
        elif reason == NOT_IN_THE_VOCABULARY and -np.log(frames.max(axis=1)).sum() > _FAINT_NATS * count:
            reason = UNCLEAR
        said = np.flatnonzero(spoken >= 0)
        return Doubt(signs, reason, int(said[0]), int(said[-1]))

    def _rivals(self, word: Word, frames: Array, own: float) -> tuple[float, tuple[float, str]]:
        """The odds of all of them against the word, and those of a plain one, with its reason."""
        text, phonemes = word
        tree = self._encoder.common_words
        rivals = tree.probabilities(frames) * (self._rival_sounds != phonemes)
        best = int(rivals.argmax())
        odds = float(rivals @ self._frequencies) / own
        if rivals[best] < _PLAIN_RIVAL or len(tree.strings[best]) < len(phonemes):
            return odds, (0.0, "")
        return odds, (rivals[best] / own, f"'{text}' was more like '{self._spellings[tree.strings[best]]}'")

    @cached_property
    def _rival_sounds(self) -> Array:
        return np.array(self._encoder.common_words.strings)

    @cached_property
    def _frequencies(self) -> Array:
        frequencies: Array = (600 / (np.arange(len(self._rival_sounds)) + 150)) ** 0.7
        return frequencies

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {phonemes: word for word, phonemes in reversed(self._encoder.lexicon.items())}


def _join(spoken: Array, place: int) -> int:
    """The frame halfway between the phoneme at that place in the string and the one before."""
    return int(np.flatnonzero(spoken == place - 1)[-1] + np.flatnonzero(spoken == place)[0] + 1) // 2


def _surplus(frames: Array, spoken: Array) -> float:
    phonemes = np.delete(frames, BLANK, axis=1)
    heard = (phonemes * (1 - np.r_[np.zeros_like(phonemes[:1]), phonemes[:-1]])).sum(axis=1)
    expected = np.diff(np.r_[-1, np.maximum.accumulate(spoken)])
    return float(np.convolve(heard - expected, np.ones(_STRETCH_FRAMES)).max())
