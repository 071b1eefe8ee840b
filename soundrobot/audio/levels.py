"""Levels of whole clips."""

import numpy as np

from soundrobot.core.types import Array, samples_in

_FRAME = samples_in(0.01)


def frame_powers(clip: Array) -> Array:
    """Mean power of each 10 ms."""
    padded = np.pad(clip, (0, -len(clip) % _FRAME))
    powers: Array = np.square(padded.reshape(-1, _FRAME)).mean(axis=1)
    return powers


def loud_span(clip: Array, within_db: float = 25.0) -> slice:
    """From the first to the last 10 ms that come within `within_db` of the loudest."""
    powers = frame_powers(clip)
    loud = np.flatnonzero(powers >= powers.max() * 10 ** (-within_db / 10))
    return slice(int(loud[0]) * _FRAME, min(len(clip), (int(loud[-1]) + 1) * _FRAME))


def rms(samples: Array) -> float:
    return float(np.sqrt(np.mean(np.square(samples)))) + 1e-12


def noise_at(noise: Array, snr_db: float, signal_rms: float) -> Array:
    """Scales `noise` to lie `snr_db` below a signal."""
    scaled: Array = noise * (signal_rms / rms(noise) * 10 ** (-snr_db / 20))
    return scaled
