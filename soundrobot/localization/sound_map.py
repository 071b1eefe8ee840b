"""The Bayesian map: how probable a source is at each bearing in the world."""

import math

import numpy as np

from soundrobot.core.types import Array
from soundrobot.localization.beams import AZIMUTHS_RAD


def into_world(evidence: Array, yaw_rad: float) -> Array:
    """Turns evidence, whose last axis is azimuth in degrees, from the robot's frame into the world's."""
    whole, part = divmod(math.degrees(yaw_rad), 1)
    turned = np.roll(evidence, int(whole), axis=-1)
    return turned + part * (np.roll(turned, 1, axis=-1) - turned) if part else turned


def peak_rad(evidence: Array) -> float:
    """Refined between degrees by a parabola."""
    best = int(evidence.argmax())
    before, top, after = evidence.take([best - 1, best, best + 1], mode="wrap").tolist()
    return math.radians(best + 0.5 * (after - before) / max(2 * top - before - after, 1e-12))


def value_at(evidence: Array, azimuth_rad: float) -> float:
    return float(np.interp(azimuth_rad, AZIMUTHS_RAD, evidence, period=math.tau))


def probabilities(log_likelihood: Array) -> Array:
    odds = np.exp(log_likelihood - log_likelihood.max())
    normalized: Array = odds / odds.sum()
    return normalized


class SoundMap:
    """Likelihoods multiply, so their logarithms add. Old evidence fades toward the flat prior."""

    def __init__(self, memory_s: float) -> None:
        self._memory_s = memory_s
        self._updated_s = -math.inf
        self.log_posterior: Array = np.zeros(len(AZIMUTHS_RAD))

    def update(self, log_likelihood: Array | float, time_s: float) -> None:
        self.log_posterior = (
            self.log_posterior * math.exp(-abs(time_s - self._updated_s) / self._memory_s) + log_likelihood
        )
        self._updated_s = time_s
