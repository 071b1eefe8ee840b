"""Narrow-band beams, swept over every direction."""

import math

import numpy as np

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.responses import ArrayResponse, unit_vectors
from soundrobot.core.angles import wrap
from soundrobot.core.types import Array

AZIMUTHS_RAD = np.radians(np.arange(360.0))
# A talker stands well above a small robot. Only an array that is not a line can tell how far.
_ELEVATIONS_RAD = np.radians([0.0, 25.0, 42.0, 55.0, 66.0])


class Beams:
    def __init__(self, array: MicrophoneArray, frequencies_hz: Array, filterbank: Array, sharpness: float) -> None:
        self._filterbank, self._sharpness = filterbank, sharpness
        self._first, self._second = np.triu_indices(len(array.microphones_m), 1)
        line_rad = array.line_rad
        # A line cannot tell its two sides apart, and a planar array's beams are wide: both need fewer than 360.
        azimuths_rad = AZIMUTHS_RAD[::4] if line_rad is None else _front_side(line_rad)
        elevations_rad = _ELEVATIONS_RAD if line_rad is None else np.zeros(1)
        self._spread = _interpolation(azimuths_rad, line_rad)
        directions = unit_vectors(azimuths_rad, elevations_rad[:, None]).reshape(-1, 3)
        expected = self._phase_differences(ArrayResponse(array, frequencies_hz).toward(directions))
        self._steering = np.ascontiguousarray(_as_real(expected).transpose(2, 1, 0)) / len(self._first)

    def sweep(self, spectra: Array, weights: Array) -> Array:
        """How well each direction explains one chunk, as (elevation, azimuth)."""
        heard = (self._phase_differences(spectra) * weights[:, None]).sum(axis=0)
        agreement = (_as_real(heard[None])[0].T[:, None] @ self._steering)[:, 0]
        band_weights = self._filterbank @ weights.sum(axis=0)
        coherence = self._filterbank @ agreement / (band_weights[:, None] + 1e-6)
        # A band that hears an echo or another source disagrees strongly. It must abstain, not pull the peak aside.
        votes = np.sqrt(band_weights) @ np.exp(self._sharpness * (coherence - 1))
        evidence: Array = votes.reshape(-1, len(self._spread)) @ self._spread
        return evidence

    def _phase_differences(self, spectra: Array) -> Array:
        unit = (spectra / (np.abs(spectra) + 1e-20)).astype(np.complex64)
        differences: Array = unit[:, self._first] * unit[:, self._second].conj()
        return differences


def _as_real(values: Array) -> Array:
    return np.concatenate([values.real, values.imag], axis=1)


def _front_side(line_rad: float) -> Array:
    side = -1 if math.sin(line_rad) > 0 else 1
    return np.linspace(line_rad, line_rad + side * math.pi, 181)


def _interpolation(swept_rad: Array, line_rad: float | None) -> Array:
    """The matrix that takes the swept azimuths to whole degrees, mirrored about a line array."""
    if line_rad is None:
        spectrum = np.fft.rfft(np.eye(len(swept_rad)))[:, :-1]
        return np.asarray(np.fft.irfft(spectrum, 360) * 360 / len(swept_rad), np.float32)
    off_line_deg = np.degrees(np.abs(wrap(AZIMUTHS_RAD - line_rad)))
    return np.asarray(np.maximum(0, 1 - np.abs(off_line_deg - np.arange(181)[:, None])), np.float32)
