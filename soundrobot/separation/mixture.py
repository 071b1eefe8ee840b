"""The stream of all that the microphones hear."""

from collections import deque
from collections.abc import Callable

import numpy as np

from soundrobot.audio.framing import CHUNK_S, Chunk
from soundrobot.audio.gammatone import gammatone_weights
from soundrobot.audio.noise_floor import NoiseFloor
from soundrobot.audio.recent import RecentAudio
from soundrobot.audio.streams import KEPT_S, LEVEL_S, Origin
from soundrobot.core.types import Array

_BANDS = 14
_FLOOR_S = 3.0
# Audio may begin in the middle of a word, so its first levels are worked out again as the floor becomes known.
_PRIMING_CHUNKS = 20
_SMOOTHED_LEVELS = 3


class Mixture:
    """A `Stream`, from one chunk on."""

    id = 0

    def __init__(self, first: Chunk, origin: Callable[[float, float], Origin]) -> None:
        self._origin = origin
        self._weights = gammatone_weights(first.window.frequencies_hz, _BANDS, 180, 6500).T
        # A floor for each channel is right at once when one of them is left out.
        self._floor = NoiseFloor(first.samples.shape[1] * _BANDS, length=round(_FLOOR_S / CHUNK_S), quantile=0.25)
        self._audio = RecentAudio(KEPT_S)
        self._priming: list[Array] = []
        self._ratios: deque[Array] = deque(maxlen=round(KEPT_S / CHUNK_S))
        self._audible = np.ones(first.samples.shape[1], np.float32)
        self.add(first)

    @property
    def start_s(self) -> float:
        return self._audio.start_s

    @property
    def end_s(self) -> float:
        return self._audio.end_s

    def add(self, chunk: Chunk) -> None:
        self._audio.add(chunk)
        self._audible[:] = [chunk.faults.get(number) != "noisy" for number in range(len(self._audible))]
        power = np.square(np.abs(chunk.spectra), dtype=np.float32) @ self._weights
        self._floor.update(power.mean(axis=0).ravel())
        floor = self._audible @ self._floor.power.reshape(-1, _BANDS)
        # A band that the background leaves empty must not make a whisper of a sound look loud.
        scale = 1 / (_BANDS * (floor + 0.01 * floor.mean()))
        if len(self._priming) < _PRIMING_CHUNKS:
            self._priming.append(power)
            self._ratios.clear()
            self._ratios.extend(self._audible @ np.array(self._priming) @ scale)
        else:
            self._ratios.append(self._audible @ power @ scale)

    def levels_db(self, start_s: float) -> Array:
        count = max(0, round((self.end_s - start_s) / LEVEL_S))
        needed = count + _SMOOTHED_LEVELS
        chunks = min(len(self._ratios), needed // len(self._ratios[0]) + 1)
        ratios = np.concatenate([self._ratios[back] for back in range(-chunks, 0)])
        known = ratios.take(np.arange(len(ratios) - needed, len(ratios)), mode="clip")
        levels_db: Array = 10 * np.log10(
            np.convolve(known, np.ones(_SMOOTHED_LEVELS), "valid")[1:] / _SMOOTHED_LEVELS + 1e-9
        )
        return levels_db

    def between(self, start_s: float, end_s: float) -> Array:
        audio: Array = self._audio.between(start_s, end_s) * self._audible
        return audio

    def origin(self, start_s: float, end_s: float) -> Origin:
        return self._origin(start_s, end_s)
