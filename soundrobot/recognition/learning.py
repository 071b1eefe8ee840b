"""Learns one sound from a few recordings of it, with no regard to the others in its vocabulary."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property, partial

import numpy as np

from soundrobot.audio.levels import loud_span, noise_at, pink, rms
from soundrobot.core.types import Array
from soundrobot.recognition.sounds.likeness import SoundSpace, likeness
from soundrobot.recognition.speech.ctc import PhonemeTree, likely_strings
from soundrobot.recognition.speech.encoder import Encoder
from soundrobot.recognition.taught import Learnt, StoredUtterance
from soundrobot.recognition.utterance import Utterance

_PRONUNCIATIONS = 4
_SPEECH_NEIGHBOURS, _SPEECH_SHARE = 10, 0.4
_WORD_THRESHOLD = 0.6
_OTHERS_REJECTED, _OVER_SPEECH = 0.995, 0.04
_LONE_EXAMPLE_LIKENESS = 0.8
_NOISY_SNR_DB = 14.0


class Example:
    """What the models make of one utterance."""

    def __init__(self, stored: StoredUtterance, encoder: Encoder, space: SoundSpace) -> None:
        self.recording, self._stored, self._space = stored.recording, stored, space
        utterance = stored.utterance()
        self.encoding, self.vector = encoder.encode(utterance.clip), space.vector(utterance)

    @cached_property
    def guesses(self) -> list[str]:
        return likely_strings(self.encoding.frames)

    @cached_property
    def noisy_vector(self) -> Array:
        return self._space.vector(_in_noise(self._stored.utterance()))


class Learner:
    """Speech, in any language, becomes the phonemes that fit every recording. Other sounds go by likeness."""

    def __init__(self, encoder: Encoder, space: SoundSpace) -> None:
        self._space, self.models_id = space, f"{encoder.id}+{space.id}"
        # A forecast learns from the same utterances again, a few at a time.
        self._example = cache(partial(Example, encoder=encoder, space=space))

    def examine(self, stored: Sequence[StoredUtterance]) -> list[Example]:
        return [self._example(each) for each in stored]

    def learn(self, examples: Sequence[Example]) -> Learnt:
        vectors = np.stack([example.vector for example in examples])
        nearest = np.argsort(-vectors @ self._space.others.T, axis=1)[:, :_SPEECH_NEIGHBOURS]
        spoken = _pronunciations(examples) if self._space.others_are_speech[nearest].mean() > _SPEECH_SHARE else ()
        if spoken:
            vectors, threshold = np.stack([example.encoding.embedding for example in examples]), _WORD_THRESHOLD
        else:
            vectors = np.concatenate([vectors, [example.noisy_vector for example in examples]])
            threshold = self._sound_threshold(vectors, np.array([example.recording for example in examples] * 2))
        rounded = vectors.astype(float).round(3).tolist()
        return Learnt(models_id=self.models_id, pronunciations=spoken, vectors=rounded, threshold=round(threshold, 3))

    def _sound_threshold(self, vectors: Array, recordings: Array) -> float:
        """Above nearly every other sound, and above all speech. A sound that is always the same gets a higher one."""
        others = likeness(self._space.others, vectors)
        least = max(
            np.quantile(others, _OTHERS_REJECTED), others[self._space.others_are_speech > 0].max() + _OVER_SPEECH
        )
        held_back = [
            likeness(vector, vectors[recordings != recording])
            for vector, recording in zip(vectors, recordings, strict=True)
            if (recordings != recording).any()
        ]
        usual = np.quantile(held_back, 0.25) if held_back else _LONE_EXAMPLE_LIKENESS
        return float(least + max(0.0, usual - least) / 3)


def _in_noise(utterance: Utterance) -> Utterance:
    """Recordings are made in quiet, and a robot's room is not. The word encoder has learnt that already."""
    clip = utterance.clip[:, 0]
    noise = pink(np.fft.rfft(np.random.default_rng(0).normal(size=(len(clip) + 2, 1)), axis=0))[: len(clip)]
    return replace(utterance, clip=utterance.clip + noise_at(noise, _NOISY_SNR_DB, rms(clip[loud_span(clip)])))


def _pronunciations(examples: Sequence[Example]) -> tuple[str, ...]:
    """Those that fit all the examples best. None if that is to have said nothing."""
    tree = PhonemeTree(list(dict.fromkeys(guess for example in examples for guess in example.guesses)))
    fits = np.log([tree.probabilities(example.encoding.frames) + 1e-300 for example in examples])
    # One mumbled example must not decide.
    totals = np.maximum(fits - fits.max(axis=1, keepdims=True), -15).sum(axis=0)
    best = [tree.strings[number] for number in np.argsort(-totals)[:_PRONUNCIATIONS]]
    return tuple(string for string in best if len(string) > 1) if len(best[0]) > 1 else ()
