"""Batches of equal windows. A sentence may run on through several, each heard by itself, as on the robot."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from soundrobot.audio.levels import rms
from soundrobot.core.types import Array, samples_in
from soundrobot.training.speech.conditions import Conditions
from soundrobot.training.speech.speech_sources import SYNTHESIZERS, Speech, SpeechSources

NO_CLASS = -1
_SAID_ALONE = ("recorded", "spliced", *SYNTHESIZERS)
_LONGEST_WINDOW_OF_A_WORD = samples_in(1.3)
_IN_SPEECH_SHARE = 0.25


@dataclass(frozen=True)
class Batch:
    features: Array  # (window, band, frame)
    windows: list[int]  # How many each clip takes
    phonemes: list[str]  # Of each clip
    classes: list[int]  # Of each window that holds one word


class SpeechBatches:
    def __init__(self, sources: SpeechSources, conditions: Conditions, hop: int, rng: np.random.Generator) -> None:
        self._sources = sources
        self._conditions = conditions
        self._hop = hop
        self._rng = rng

    def draw(self, frames: int, least_windows: int, shares: Mapping[str, float]) -> Batch:
        window = frames * self._hop
        features: list[Array] = []
        phonemes = []
        classes: list[int] = []
        while len(classes) < least_windows:
            source = str(self._rng.choice(list(shares), p=list(shares.values())))
            speech = self._speech(source, window)
            count = math.ceil(len(speech.samples) / window - 0.1)
            # Synthetic and read words are quicker than a word that a person says alone.
            slowest = 1.55 if count <= 1 and window <= _LONGEST_WINDOW_OF_A_WORD else 1.25
            slowest = 1.15 if source in ("recorded", "spliced") else slowest
            count = max(count, 1)
            features.append(self._conditions.windows(speech.samples, count, frames, slowest, bool(speech.phonemes)))
            phonemes.append(speech.phonemes)
            classes += [self._sources.classes.get(speech.phonemes, NO_CLASS) if count == 1 else NO_CLASS] * count
        return Batch(np.concatenate(features), [len(each) for each in features], phonemes, classes)

    def _speech(self, source: str, window: int) -> Speech:
        rng = self._rng
        short = window <= _LONGEST_WINDOW_OF_A_WORD
        if source in _SAID_ALONE:
            word = self._sources.draw(source, window)
            return word if short and rng.random() > _IN_SPEECH_SHARE else self._in_speech(word, source, window)
        if source == "read":
            windows = 3 if short and rng.random() < 0.1 else 1
            return self._sources.draw(source, int(window * (windows - rng.uniform(0, 0.6 if short else 0.25))))
        # Of a few, the one that leaves least of its last window empty
        drawn = [self._sources.draw(source, window) for _ in range(3)]
        return min(drawn, key=lambda speech: -len(speech.samples) % window)

    def _in_speech(self, word: Speech, source: str, window: int) -> Speech:
        """Between other words, read or said alone. In short windows, it may lie across the join of two."""
        rng = self._rng
        length = window * (2 if window <= _LONGEST_WINDOW_OF_A_WORD else 1)
        parts = [word]
        while (room := length - sum(len(part.samples) for part in parts)) > samples_in(0.45):
            neighbour = self._sources.draw("read" if rng.random() < 0.6 else source, int(room * rng.uniform(0.4, 0.9)))
            if len(neighbour.samples) > room:
                break
            parts.insert(rng.choice([0, len(parts)]), neighbour)
        levelled = [part.samples * np.float32(rng.uniform(0.7, 1.4) / rms(part.samples)) for part in parts]
        return Speech(np.concatenate(levelled), "".join(part.phonemes for part in parts))
