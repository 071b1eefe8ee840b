"""Filters one stretch with hindsight, for whatever in it is not the background."""

import numpy as np

from soundrobot.core.types import Array
from soundrobot.separation import spatial
from soundrobot.separation.background import Background, foreignness
from soundrobot.separation.spatial import TINY, inner, power, smoothed

_BROAD_BINS = 151
_MASK_BINS = 7
_OVERSUBTRACTION = 1.7
_SURELY_FOREIGN = 0.6
_LEAST_GAIN = 0.2


def extract(frames: Array, background: Background) -> Array:
    """A minimum-variance beam, then a Wiener mask. Gives one channel, as (bin, frame)."""
    microphones = frames.shape[1]
    whitened = background.whitened_power(frames) + TINY
    foreign = foreignness(frames, whitened)
    loud = np.minimum(whitened / whitened.mean(axis=1, keepdims=True) * 4, 4)
    talking = smoothed(foreign * loud, _BROAD_BINS)
    talker = spatial.covariance(frames, foreign * talking**2 / np.sqrt(whitened))
    # The beam that most favours the talker over the background is the principal vector of their ratio.
    ratio = spatial.with_unit_trace(background.inverse @ spatial.with_unit_trace(talker))
    beam = spatial.towards_principal(ratio, spatial.strongest_column(ratio), steps=5)
    arrival = background.covariance @ beam
    scale = 1 / np.sqrt(inner(beam, arrival) + TINY)
    output = (beam.conj().swapaxes(1, 2) @ frames)[:, 0] * scale
    # Once whitened, the background is as loud inside the beam as in each direction outside it.
    outside = np.maximum(whitened - power(output), 0) / (microphones - 1)
    mask = 1 - _OVERSUBTRACTION * smoothed(outside, _MASK_BINS) / (smoothed(power(output), _MASK_BINS) + TINY)
    mask *= np.minimum(smoothed(foreign, _MASK_BINS) / _SURELY_FOREIGN, 1) ** 2
    # With the talker's mean level at the microphones, and the phase at the first
    restored = scale * np.sqrt(inner(arrival, arrival) / microphones) * arrival[:, 0] / (np.abs(arrival[:, 0]) + TINY)
    voice: Array = output * restored * np.maximum(mask, _LEAST_GAIN)
    return voice
