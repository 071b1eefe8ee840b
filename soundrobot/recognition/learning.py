"""Learns one sound from a few recordings of it, with no regard to the others in its vocabulary."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from soundrobot.audio.levels import loud_span, noise_at, pink, rms
from soundrobot.core.types import Array
from soundrobot.recognition.sounds.taught.likeness import SoundSpace
from soundrobot.recognition.sounds.taught.outline import Outline
from soundrobot.recognition.sounds.taught.patterns import common_patterns, powers_of
from soundrobot.recognition.speech.ctc import PhonemeTree, likely_strings
from soundrobot.recognition.speech.encoder import Encoder
from soundrobot.recognition.taught import Learnt, StoredUtterance
from soundrobot.recognition.utterance import Utterance

_PRONUNCIATIONS = 4
_SPEECH_NEIGHBOURS = 10
_SPEECH_SHARE = 0.4
_WORD_THRESHOLD = 0.6
_OTHERS_REJECTED = 0.995
_OVER_OTHERS = 0.13
_STRAY_AMONG = 0.95  # A take is a stray if it is no more like the rest than this quantile of other sounds is.
_LONE_EXAMPLE_LIKENESS = 0.7
_NOISY_SNR_DB = 14.0
_SHORTEST_TO_MOVE_S = 0.2
_METHOD = "2"  # What an earlier one learnt is learnt again.


class Example:
    """What the models make of one utterance."""

    def __init__(self, stored: StoredUtterance, encoder: Encoder, space: SoundSpace) -> None:
        self.recording = stored.recording
        self._space = space
        self.utterance = stored.utterance()
        self.encoding = encoder.encode(self.utterance.clip)
        self.vector = space.vector(self.utterance)

    @cached_property
    def guesses(self) -> list[str]:
        return likely_strings(self.encoding.frames)

    @cached_property
    def noisy_vector(self) -> Array:
        return self._space.vector(_in_noise(self.utterance))


class Learner:
    """Speech, in any language, becomes the phonemes that fit every recording. Other sounds go by likeness."""

    def __init__(self, encoder: Encoder, space: SoundSpace) -> None:
        self._space = space
        self.models_id = f"{encoder.id}+{space.id}+{_METHOD}"
        # A forecast learns from the same utterances again, a few at a time.
        self._example = cache(partial(Example, encoder=encoder, space=space))

    def examine(self, stored: Sequence[StoredUtterance]) -> list[Example]:
        return [self._example(each) for each in stored]

    def learn(self, examples: Sequence[Example]) -> Learnt:
        vectors = np.stack([example.vector for example in examples])
        nearest = np.argsort(-vectors @ self._space.others.T, axis=1)[:, :_SPEECH_NEIGHBOURS]
        spoken = _pronunciations(examples) if self._space.others_are_speech[nearest].mean() > _SPEECH_SHARE else ()
        if not spoken:
            return self._learn_sound(examples, vectors)
        vectors = np.stack([example.encoding.embedding for example in examples])
        return Learnt(
            models_id=self.models_id, pronunciations=spoken, vectors=_rounded(vectors), threshold=_WORD_THRESHOLD
        )

    def _learn_sound(self, examples: Sequence[Example], vectors: Array) -> Learnt:
        vectors = np.concatenate([vectors, [example.noisy_vector for example in examples]])
        recordings = np.array([example.recording for example in examples] * 2)
        names = list(dict.fromkeys(recordings.tolist()))
        direction = self._space.direction(vectors)
        others = self._space.others @ direction
        held_back = {
            name: vectors[recordings == name] @ self._space.direction(vectors[recordings != name])
            for name in names
            if len(names) > 1
        }
        takes = _whole_takes(examples)
        patterns, agreeing = common_patterns(takes)
        if patterns:
            strays = [name for name in takes if name not in agreeing]
        else:
            strays = [name for name, alike in held_back.items() if alike.max() < np.quantile(others, _STRAY_AMONG)]
        lengths_s = [max(each.utterance.duration_s for each in examples if each.recording == name) for name in names]
        weakness = ""
        if any(pattern.is_one_note for pattern in patterns):
            weakness = "it is one plain note, which many things give"
        elif not patterns and np.median(lengths_s) < _SHORTEST_TO_MOVE_S:
            weakness = "it is too short to be told from other sounds"
        return Learnt(
            models_id=self.models_id,
            pronunciations=(),
            vectors=_rounded(direction[None]),
            threshold=round(self._sound_threshold(others, list(held_back.values())), 3),
            patterns=patterns,
            outline=Outline.of([example.utterance for example in examples]),
            strays=tuple(strays),
            weakness=weakness,
        )

    def _sound_threshold(self, others: Array, held_back: list[Array]) -> float:
        """Above nearly every other sound, and above all speech. A sound that is always the same gets a higher one."""
        least = max(np.quantile(others, _OTHERS_REJECTED), others[self._space.others_are_speech > 0].max())
        usual = np.quantile(np.concatenate(held_back), 0.25) if held_back else _LONE_EXAMPLE_LIKENESS
        return float(least + max(_OVER_OTHERS, (usual - least) / 2))


def _rounded(vectors: Array) -> Any:
    return vectors.astype(float).round(3).tolist()


def _whole_takes(examples: Sequence[Example]) -> dict[str, Array]:
    """The powers of each. Earlier releases stored a take's pieces without their order, so those are left out."""
    pieces = Counter(example.recording for example in examples)
    return {
        example.recording: powers_of(example.utterance.whole)
        for example in examples
        if example.utterance.take is not None or pieces[example.recording] == 1
    }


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
