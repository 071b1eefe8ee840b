"""All that the microphones hear, as a stream."""

import numpy as np

from soundrobot.audio.framing import CHUNK_S, Chunk
from soundrobot.audio.gammatone import gammatone_weights
from soundrobot.audio.noise_floor import NoiseFloor
from soundrobot.audio.recent import RecentAudio
from soundrobot.audio.streams import LEVEL_S
from soundrobot.core.records import Bearing
from soundrobot.core.types import Array

KEPT_S = 22.0
_BANDS = 14
_FLOOR_S = 5.0
_KEPT_LEVELS = round(KEPT_S / LEVEL_S)


class Mixture:
    """For one stretch of audio with no gap."""

    id = 0

    def __init__(self, frequencies_hz: Array) -> None:
        self._audio = RecentAudio(KEPT_S)
        self._weights = gammatone_weights(frequencies_hz, _BANDS, 180, 6500).T
        self._floor = NoiseFloor(_BANDS, length=round(_FLOOR_S / CHUNK_S), quantile=0.2)
        self._powers = np.zeros((2 * _KEPT_LEVELS, _BANDS), np.float32)
        self._count = 0

    @property
    def start_s(self) -> float:
        return self._audio.start_s

    @property
    def end_s(self) -> float:
        return self._audio.end_s

    def add(self, chunk: Chunk) -> None:
        self._audio.add(chunk)
        power = chunk.power @ self._weights
        self._floor.update(power.mean(axis=0))
        if self._count + len(power) > len(self._powers):
            self._powers[:_KEPT_LEVELS] = self._powers[self._count - _KEPT_LEVELS : self._count]
            self._count = _KEPT_LEVELS
        self._powers[self._count : self._count + len(power)] = power
        self._count += len(power)

    def levels_db(self, start_s: float) -> Array:
        """All over the present background, so that those of a long sentence can be compared."""
        first = max(0, self._count - round((self.end_s - start_s) / LEVEL_S))
        # A band that the background leaves empty must not make a whisper of a sound look loud.
        floor = self._floor.power + 0.01 * self._floor.power.mean()
        levels_db: Array = 10 * np.log10(self._powers[first : self._count] @ (1 / (_BANDS * floor)) + 1e-9)
        return levels_db

    def between(self, start_s: float, end_s: float) -> Array:
        return self._audio.between(start_s, end_s)

    def origin(self, start_s: float, end_s: float) -> tuple[int | None, Bearing | None]:
        return None, None
