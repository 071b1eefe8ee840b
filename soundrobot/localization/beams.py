"""Narrow-band beams, swept over every direction."""

import math

import numpy as np

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.responses import ArrayResponse, unit_vectors
from soundrobot.core.angles import wrap
from soundrobot.core.types import Array
from soundrobot.localization.evidence import Evidence

AZIMUTHS_RAD = np.radians(np.arange(360.0))
_PLANE_ELEVATIONS_RAD = np.radians([0.0, 32.0, 48.0, 61.0])
_LINE_ELEVATIONS_DEG = np.arange(0.0, 71, 5)
_WEIGHT_POWER = 0.62  # Below one, so that no loud band outvotes the rest
_ELEVATION_SPREAD_DEG = 12.0


class Beams:
    """Evidence is an array of (row, azimuth in degrees).

    A line of microphones hears only the angle from its axis, so it cannot tell a talker who is high up from one who
    is less far to the side. If talkers stand above it, there is a row for each elevation, and a turn decides among
    them. Any other array finds the elevation by itself, and needs one row.
    """

    def __init__(
        self, array: MicrophoneArray, used: list[int], frequencies_hz: Array, filterbank: Array, sharpness: float
    ) -> None:
        """Of the array's microphones, only those in `used` count."""
        self._filterbank = filterbank
        self._sharpness = np.float32(sharpness)
        # A higher band has narrower beams, so its vote says more.
        self._worth = np.sqrt(filterbank @ frequencies_hz / 1000, dtype=np.float32)
        self._first, self._second = np.take(used, np.triu_indices(len(used), 1))
        self.line_rad = array.model_copy(update={"microphones_m": [array.microphones_m[at] for at in used]}).line_rad
        self._layout = _Plane(array) if self.line_rad is None else _Line(self.line_rad, array.talker_elevation_deg)
        self.elevation_log_prior = self._layout.log_prior
        response = ArrayResponse(array, frequencies_hz)
        expected = self._phase_differences(response.toward(self._layout.directions)) / len(self._first)
        self._steering = np.ascontiguousarray(expected.transpose(2, 0, 1)).view(np.float32).transpose(0, 2, 1).copy()
        self.fall_at_4_deg = self._fall(
            response, frequencies_hz, 0.0 if self.line_rad is None else self.line_rad + math.pi / 2
        )

    def sweep(self, spectra: Array, weights: Array) -> Array:
        """How well each direction explains one chunk. `spectra` is (frame, microphone, bin)."""
        heard = (self._phase_differences(spectra) * weights[:, None]).sum(axis=0, dtype=np.complex64)
        agreement = (np.ascontiguousarray(heard.T).view(np.float32)[:, None] @ self._steering)[:, 0]
        band_weights = self._filterbank @ weights.sum(axis=0, dtype=np.float32) + np.float32(1e-6)
        coherence = self._filterbank @ agreement / band_weights[:, None]
        # A band that hears an echo or another source disagrees strongly. It must abstain, not pull the peak aside.
        return self._layout.spread(
            (self._worth * band_weights**_WEIGHT_POWER) @ np.exp(self._sharpness * (coherence - 1))
        )

    def place_rad(self, evidence: Evidence) -> float:
        """Where on the robot it comes from. A line's two mirror images give the same angle."""
        azimuth_rad = math.radians(evidence.votes[0].argmax()) - evidence.yaw_rad
        return azimuth_rad if self.line_rad is None else abs(wrap(azimuth_rad - self.line_rad))

    def _phase_differences(self, spectra: Array) -> Array:
        unit = (spectra * (1 / (np.abs(spectra) + 1e-20))).astype(np.complex64, copy=False)
        differences: Array = unit[:, self._first] * unit[:, self._second].conj()
        return differences

    def _fall(self, response: ArrayResponse, frequencies_hz: Array, azimuth_rad: float) -> float:
        """How sharp this array's peak is for clean speech, as a share of its height."""
        evidence = self.sweep(response.toward(unit_vectors(np.array([azimuth_rad]))), (frequencies_hz < 4000)[None])[0]
        beside = evidence.take(evidence.argmax() + np.array([-4, 4]), mode="wrap").mean()
        return float((evidence.max() - beside) / (evidence.max() - evidence.mean()))


class _Plane:
    """Beams are smooth in azimuth, so a few are swept, and a Fourier series fills in the degrees between."""

    log_prior: Array = np.zeros((1, 1), np.float32)

    def __init__(self, array: MicrophoneArray) -> None:
        count = 40 if np.linalg.norm(array.positions_m, axis=1).max() < 0.06 else 120
        azimuths_rad = np.arange(count) * math.tau / count
        self.directions = unit_vectors(azimuths_rad, _PLANE_ELEVATIONS_RAD[:, None]).reshape(-1, 3)
        self._to_degrees = (np.fft.irfft(np.fft.rfft(np.eye(count))[:, :-1], 360) * 360 / count).astype(np.float32)

    def spread(self, votes: Array) -> Array:
        evidence: Array = (votes.reshape(-1, len(self._to_degrees)) @ self._to_degrees).max(axis=0, keepdims=True)
        return evidence


class _Line:
    """Sweeps the front side of the line, and mirrors it round the line."""

    def __init__(self, line_rad: float, talker_elevation_deg: float) -> None:
        side = -1 if math.sin(line_rad) > 0 else 1
        self.directions = unit_vectors(np.linspace(line_rad, line_rad + side * math.pi, 181))
        elevations_deg = (_LINE_ELEVATIONS_DEG if talker_elevation_deg else np.zeros(1))[:, None]
        self.log_prior: Array = (-0.5 * ((elevations_deg - talker_elevation_deg) / _ELEVATION_SPREAD_DEG) ** 2).astype(
            np.float32
        )
        off_line_deg = np.degrees(np.arccos(np.cos(np.radians(elevations_deg)) * np.cos(AZIMUTHS_RAD - line_rad)))
        self._below = np.minimum(off_line_deg.astype(int), 179)
        self._beyond = (off_line_deg - self._below).astype(np.float32)

    def spread(self, votes: Array) -> Array:
        evidence: Array = votes.take(self._below) + self._beyond * (votes[1:] - votes[:-1]).take(self._below)
        return evidence
