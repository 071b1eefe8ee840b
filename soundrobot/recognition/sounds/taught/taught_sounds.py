"""Tells apart the sounds that were taught from recordings, and are not speech."""

from collections.abc import Callable, Sequence

import numpy as np

from soundrobot.core.commands import STOP
from soundrobot.core.types import Array
from soundrobot.recognition.known_sounds import KnownSound
from soundrobot.recognition.listener import Hypothesis
from soundrobot.recognition.sounds.taught.likeness import SoundSpace, likeness
from soundrobot.recognition.sounds.taught.patterns import LEAST_FIT, powers_of
from soundrobot.recognition.speech.grammar.meanings import Meaning
from soundrobot.recognition.taught import Learnt
from soundrobot.recognition.utterance import Utterance

UNKNOWN = "it is no sound that the robot knows"
_LIKENESS_SCALE = 0.04
_RULED_OUT = 0.01  # It can still be named as the nearest miss.


class TaughtSounds:
    def __init__(
        self, learnt: Sequence[tuple[KnownSound, Learnt]], space: Callable[[], SoundSpace], accept_score: float
    ) -> None:
        self.learnt = learnt
        self._sounds = [sound for sound, _ in learnt]
        self._examples = [each.examples for _, each in learnt]
        self._thresholds = np.array([each.threshold for _, each in learnt])
        self._is_stop = np.array([sound.command == STOP for sound in self._sounds])
        self._space = space
        self._accept_score = accept_score

    def __len__(self) -> int:
        return len(self._sounds)

    def match(self, utterance: Utterance) -> Hypothesis:
        """What a recording is, by pattern or by texture."""
        powers = powers_of(utterance.whole)
        fits = [max((pattern.best_fit(powers) for pattern in each.patterns), default=0.0) for _, each in self.learnt]
        by_pattern = np.where(np.array(fits) > 0, _score(np.array(fits), LEAST_FIT), 0.0)
        return self._best(np.maximum(by_pattern, self._by_texture(utterance)), utterance)

    def match_texture(self, utterance: Utterance) -> Hypothesis:
        """For live audio, where the patterns have a listener of their own."""
        return self._best(self._by_texture(utterance), utterance)

    def _by_texture(self, utterance: Utterance) -> Array:
        """Unless it is `stop`, a sound with a low threshold must not take what is more like another."""
        vector = self._space().vector(utterance)
        alike = np.array([likeness(vector, examples) for examples in self._examples])
        raised = np.maximum(self._thresholds, self._thresholds[alike.argmax()]) + (alike.max() - alike)
        scores = _score(alike, np.where(self._is_stop, self._thresholds, raised))
        possible = [
            not each.patterns and (not each.outline or each.outline.admits(utterance)) for _, each in self.learnt
        ]
        return np.where(possible, scores, _RULED_OUT * scores)

    def _best(self, scores: Array, utterance: Utterance) -> Hypothesis:
        accepted = scores >= self._accept_score
        # Where `stop` fits well enough, nothing else is preferred.
        best, *_ = ranked = np.argsort(-(scores + self._is_stop * accepted), kind="stable")[:3]
        meaning, reason = taught_as(*self.learnt[best]) if accepted[best] else (None, UNKNOWN)
        return Hypothesis(
            0.0,
            utterance.duration_s,
            float(scores[best]),
            meaning,
            nearest=tuple((self._sounds[number].label, round(float(scores[number]), 4)) for number in ranked),
            reason=reason,
            spoken=False,
        )


def taught_as(sound: KnownSound, learnt: Learnt) -> tuple[Meaning, str | None]:
    """With why it must not be obeyed: a file from an earlier release may bind a motion that `teach` now refuses."""
    return Meaning.of(sound), learnt.weakness if sound.moves and learnt.weakness else None


def _score(values: Array, thresholds: Array | float) -> Array:
    scores: Array = 1 / (1 + np.exp((thresholds - values) / _LIKENESS_SCALE))
    return scores
