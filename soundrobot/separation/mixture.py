"""The stream of all that the microphones hear."""

from collections.abc import Callable

import numpy as np

from soundrobot.audio.framing import CHUNK_S, Chunk
from soundrobot.audio.gammatone import gammatone_weights
from soundrobot.audio.noise_floor import SILENCE, NoiseFloor
from soundrobot.audio.recent import RecentAudio
from soundrobot.audio.streams import KEPT_S, LEVEL_S, Origin
from soundrobot.core.types import Array

_BANDS = 14
_FLOOR_S = 5.0
_KEPT_LEVELS = round(KEPT_S / LEVEL_S)


class Mixture:
    """A `Stream`, from one chunk on."""

    id = 0

    def __init__(self, first: Chunk, origin: Callable[[float, float], Origin]) -> None:
        channels = first.samples.shape[1]
        self._origin = origin
        self._audio = RecentAudio(KEPT_S)
        self._weights = gammatone_weights(first.window.frequencies_hz, _BANDS, 180, 6500).T
        # The channels are kept apart, so that one which turns out to be noisy can be taken out of the past too.
        self._floor = NoiseFloor(channels * _BANDS, length=round(_FLOOR_S / CHUNK_S), quantile=0.2)
        self._powers = np.zeros((2 * _KEPT_LEVELS, channels * _BANDS), np.float32)
        self._count = 0
        self.add(first)

    @property
    def start_s(self) -> float:
        return self._audio.start_s

    @property
    def end_s(self) -> float:
        return self._audio.end_s

    def add(self, chunk: Chunk) -> None:
        self._audio.add(chunk)
        self._audible = np.array([chunk.faults.get(at) != "noisy" for at in range(chunk.samples.shape[1])], np.float32)
        power = (np.square(np.abs(chunk.spectra)) @ self._weights).reshape(len(chunk.spectra), -1)
        self._floor.update(power.mean(axis=0))
        floor = self._audible @ self._floor.power.reshape(-1, _BANDS) + SILENCE
        # A band that the background leaves empty must not make a whisper of a sound look loud.
        self._scales = (self._audible[:, None] / (_BANDS * (floor + 0.01 * floor.mean()))).ravel()
        if self._count + len(power) > len(self._powers):
            self._powers[:_KEPT_LEVELS] = self._powers[self._count - _KEPT_LEVELS : self._count]
            self._count = _KEPT_LEVELS
        self._powers[self._count : self._count + len(power)] = power
        self._count += len(power)

    def levels_db(self, start_s: float) -> Array:
        """All over the present background, so that those of a long sentence can be compared."""
        first = max(0, self._count - round((self.end_s - start_s) / LEVEL_S))
        levels_db: Array = 10 * np.log10(self._powers[first : self._count] @ self._scales + 1e-9)
        return levels_db

    def between(self, start_s: float, end_s: float) -> Array:
        audio: Array = self._audio.between(start_s, end_s) * self._audible
        return audio

    def origin(self, start_s: float, end_s: float) -> Origin:
        return self._origin(start_s, end_s)
