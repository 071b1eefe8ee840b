"""A gammatone filterbank, applied to FFT bins: far cheaper than running each filter in time."""

import numpy as np

from soundrobot.core.types import Array


def gammatone_weights(frequencies_hz: Array, bands: int, lowest_hz: float, highest_hz: float) -> Array:
    """The power responses of fourth-order, ERB-spaced filters, as (band, bin). Each row sums to one."""
    # An equivalent rectangular bandwidth is (f + 228.8 Hz) / 9.265 (Glasberg and Moore).
    shifted_hz = np.geomspace(lowest_hz + 228.8, highest_hz + 228.8, bands)[:, None]
    weights: Array = (1 + ((frequencies_hz - shifted_hz + 228.8) / (1.019 * shifted_hz / 9.265)) ** 2) ** -4.0
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)
