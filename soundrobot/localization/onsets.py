"""Which parts of a sound came straight from its source."""

import numpy as np

from soundrobot.audio.noise_floor import NoiseFloor
from soundrobot.core.types import Array


class Onsets:
    """The direct sound arrives before its echoes, so power that is new points at the source."""

    def __init__(self, bins: int, echo_decay: float, over_floor: float, over_echo: float) -> None:
        self._floor = NoiseFloor(bins)
        self._echo = np.zeros(bins, np.float32)
        self._echo_decay, self._over_floor, self._over_echo = echo_decay, over_floor, over_echo

    def weigh(self, power: Array) -> Array:
        """Takes and gives (frame, bin). A weight is near one at a clean onset, and zero in noise and echoes."""
        masking = np.empty_like(power)
        for frame, out in zip(power, masking, strict=True):
            out[:] = self._echo
            self._echo = self._echo_decay * self._echo + (1 - self._echo_decay) * frame
        masking = self._over_echo * masking + self._over_floor * self._floor.power
        self._floor.update(power.mean(axis=0))
        weights: Array = np.maximum(1 - masking / (power + 1e-20), 0) ** 2
        return weights
