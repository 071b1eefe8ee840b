"""Tells apart the sounds that were taught from recordings, and are not speech."""

from collections.abc import Callable, Sequence

import numpy as np

from soundrobot.core.commands import STOP
from soundrobot.recognition.known_sounds import KnownSound
from soundrobot.recognition.listener import Hypothesis
from soundrobot.recognition.sounds.likeness import SoundSpace, likeness
from soundrobot.recognition.speech.grammar.meanings import Meaning
from soundrobot.recognition.taught import Learnt
from soundrobot.recognition.utterance import Utterance

UNKNOWN = "it is no sound that the robot knows"
_LIKENESS_SCALE = 0.04


class TaughtSounds:
    def __init__(
        self, learnt: Sequence[tuple[KnownSound, Learnt]], space: Callable[[], SoundSpace], accept_score: float
    ) -> None:
        self._sounds = [sound for sound, _ in learnt]
        self._examples = [each.examples for _, each in learnt]
        self._thresholds = np.array([each.threshold for _, each in learnt])
        self._is_stop = np.array([sound.command == STOP for sound in self._sounds])
        self._space = space
        self._accept_score = accept_score

    def __len__(self) -> int:
        return len(self._sounds)

    def match(self, utterance: Utterance) -> Hypothesis:
        """Unless it is `stop`, a sound with a low threshold must not take what is more like another."""
        vector = self._space().vector(utterance)
        alike = np.array([likeness(vector, examples) for examples in self._examples])
        raised = np.maximum(self._thresholds, self._thresholds[alike.argmax()]) + (alike.max() - alike)
        scores = 1 / (1 + np.exp((np.where(self._is_stop, self._thresholds, raised) - alike) / _LIKENESS_SCALE))
        accepted = scores >= self._accept_score
        # Where `stop` fits well enough, nothing else is preferred.
        best, *_ = ranked = np.argsort(-(scores + self._is_stop * accepted), kind="stable")[:3]
        return Hypothesis(
            0.0,
            utterance.duration_s,
            float(scores[best]),
            Meaning.of(self._sounds[best]) if accepted[best] else None,
            nearest=tuple((self._sounds[number].label, round(float(scores[number]), 4)) for number in ranked),
            reason=None if accepted[best] else UNKNOWN,
            spoken=False,
        )
