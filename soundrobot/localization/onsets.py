"""Which parts of a sound came straight from its source."""

import numpy as np

from soundrobot.audio.noise_floor import NoiseFloor
from soundrobot.core.types import Array

_TONE_OVER_FLOOR = 60.0
_TONAL_SHARE = 0.2
_CHUNKS_AN_UPDATE = 3
_CHUNKS_A_SLOW_UPDATE = 10


class Onsets:
    """The direct sound arrives before its echoes, so power that is new points at the source."""

    def __init__(self, bins: int, frames: int, echo_decay: float, over_floor: float, over_echo: float) -> None:
        self._floor = NoiseFloor(bins, length=20, quantile=0.25)  # Three seconds
        self._slow_floor = NoiseFloor(bins, length=26, quantile=0.0)  # Thirteen
        self._over_floor = over_floor
        self._over_echo = over_echo
        self._echo = np.zeros((1, bins), np.float32)
        self._mean = np.zeros(bins, np.float32)
        self._chunks = 0
        # A leaky average of the frames before each frame, as one matrix over the last average and this chunk.
        ages = np.arange(frames + 1)[:, None] - np.arange(frames + 1)
        self._averaging = (np.tril(echo_decay ** np.abs(ages)) * [1, *[1 - echo_decay] * frames]).astype(np.float32)

    def weigh(self, power: Array) -> Array:
        """Takes and gives (frame, bin). A weight is near one at a clean onset, and zero in noise and echoes."""
        echoes = self._averaging @ np.concatenate([self._echo, power])
        # Left to decay in digital silence, it would reach denormal numbers, which are very slow.
        self._echo = echoes[-1:] + np.float32(1e-20)
        masking = self._over_echo * echoes[:-1] + self._over_floor * self._floor.power
        self._mean = power.sum(axis=0) / len(power)
        if self._chunks % _CHUNKS_AN_UPDATE == 0:
            self._floor.update(self._mean)
        if self._chunks % _CHUNKS_A_SLOW_UPDATE == 0:
            self._slow_floor.update(self._mean)
        self._chunks += 1
        new = np.maximum(1 - masking / (power + 1e-20), 0)
        weights: Array = new * new * new
        return weights

    def tones(self) -> Array | None:
        """The bins of a tone that is sounding. A fan fills too many bins to count, and in time any tone is floor."""
        raised = self._mean > np.maximum(_TONE_OVER_FLOOR * self._slow_floor.power, 1e-3 * self._mean.max())
        return raised if 0 < np.count_nonzero(raised) < _TONAL_SHARE * len(raised) else None
