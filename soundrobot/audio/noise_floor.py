"""The background's power in each band."""

import numpy as np

from soundrobot.core.types import Array

SILENCE = 1e-14


class NoiseFloor:
    """A low quantile of the last `length` updates. A sound that stays steady becomes background."""

    def __init__(self, bands: int, length: int, quantile: float) -> None:
        self._history = np.zeros((bands, length), np.float32)
        self._quantile = quantile
        self._count = 0
        self.power: Array = np.full(bands, SILENCE, np.float32)

    def update(self, power: Array) -> None:
        self._history[:, self._count % self._history.shape[1]] = power
        self._count += 1
        known = self._history[:, : self._count]
        self.power = np.sort(known)[:, int(self._quantile * (known.shape[1] - 1))] + SILENCE
