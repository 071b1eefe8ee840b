"""The long frames that separation works on, and their algebra. Frames are (bin, microphone, frame)."""

import numpy as np

from soundrobot.audio.framing import Window
from soundrobot.core.types import Array

# A source can be cancelled only as far as one frame holds its echoes.
WINDOW = Window(samples=2400, frames_a_chunk=1)
TINY = np.float32(1e-14)
# A sample of the bins in which a small array tells one place from all round, and speech is still strong
TELLING_BINS = np.flatnonzero((WINDOW.frequencies_hz > 1400) & (WINDOW.frequencies_hz < 4800))[::4]


def as_frames(spectra: Array) -> Array:
    """From a window's (frame, microphone, bin)."""
    return np.ascontiguousarray(spectra.transpose(2, 1, 0), np.complex64)


def power(values: Array) -> Array:
    squared: Array = values.real**2 + values.imag**2
    return squared


def inner(first: Array, second: Array) -> Array:
    """The real part of the inner product over the microphones, as (bin, frame)."""
    product: Array = np.einsum("fmt,fmt->ft", first.view(np.float32), second.view(np.float32))
    summed: Array = product[:, ::2] + product[:, 1::2]
    return summed


def covariance(frames: Array, weights: Array) -> Array:
    """As (bin, microphone, microphone), summed over the frames."""
    summed: Array = (frames * weights[:, None].astype(np.float32)) @ frames.conj().swapaxes(1, 2)
    return summed


def with_unit_trace(matrices: Array) -> Array:
    scaled: Array = matrices * (1 / (np.einsum("fmm->f", matrices).real + TINY))[:, None, None]
    return scaled


def towards_principal(matrices: Array, vectors: Array, steps: int) -> Array:
    """Steps of the power method, from vectors of (bin, microphone, 1)."""
    for _ in range(steps):
        vectors = matrices @ vectors
    unit: Array = vectors / np.sqrt(inner(vectors, vectors) + TINY**2)[:, None]
    return unit


def strongest_column(matrices: Array) -> Array:
    """A start for the power method that cannot miss the principal vector."""
    column = np.einsum("fmm->fm", matrices).real.argmax(axis=1)
    return np.take_along_axis(matrices, column[:, None, None], axis=2)


def smoothed(values: Array, bins: int) -> Array:
    """The mean over an odd number of neighbouring bins."""
    sums = np.pad(values, [(bins // 2 + 1, bins // 2), (0, 0)], "edge").cumsum(axis=0, dtype=np.float64)
    return np.asarray((sums[bins:] - sums[:-bins]) / bins, np.float32)
