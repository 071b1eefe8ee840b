"""The background's power in each band."""

import numpy as np

from soundrobot.core.types import Array

_CHUNKS = 60
_QUANTILE = 0.25
SILENCE = 1e-14


class NoiseFloor:
    """The lower quartile of the last three seconds. A sound that stays steady becomes background."""

    def __init__(self, bands: int) -> None:
        self._history = np.zeros((_CHUNKS, bands), np.float32)
        self._count = 0
        self.power: Array = np.full(bands, SILENCE, np.float32)

    def update(self, power: Array) -> None:
        self._history[self._count % _CHUNKS] = power
        self._count += 1
        known = self._history[: self._count]
        rank = int(_QUANTILE * (len(known) - 1))
        self.power = np.partition(known, rank, axis=0)[rank] + SILENCE
