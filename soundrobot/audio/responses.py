"""How each microphone of an array responds to a distant sound from any direction."""

import math
from pathlib import Path

import numpy as np

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.types import Array

SOUND_SPEED_M_S = 343.0


def unit_vectors(azimuths_rad: Array, elevations_rad: Array | float = 0.0) -> Array:
    level = np.cos(elevations_rad)
    return np.stack(
        np.broadcast_arrays(level * np.cos(azimuths_rad), level * np.sin(azimuths_rad), np.sin(elevations_rad)), -1
    )


class ArrayResponse:
    def __init__(self, array: MicrophoneArray, frequencies_hz: Array) -> None:
        cos = math.cos(math.radians(array.yaw_deg))
        sin = math.sin(math.radians(array.yaw_deg))
        self._into_array = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        self._model: _Bare | _Sphere | _Measured
        if array.hrir:
            self._model = _Measured(array.hrir, len(array.microphones_m), frequencies_hz)
        elif array.baffle == "none":
            self._model = _Bare(array.positions_m, frequencies_hz)
        else:
            self._model = (_Head if array.baffle == "head" else _Sphere)(array.positions_m, frequencies_hz)

    def toward(self, directions: Array) -> Array:
        """Unit vectors in the robot's frame, to complex gains as (direction, microphone, frequency)."""
        return self._model.toward(directions @ self._into_array)


def delays_to_gains(delays_s: Array, frequencies_hz: Array) -> Array:
    phases = (-2 * np.pi * delays_s[..., None] * frequencies_hz).astype(np.float32)
    gains: Array = np.cos(phases) + 1j * np.sin(phases)
    return gains


class _Bare:
    def __init__(self, positions_m: Array, frequencies_hz: Array) -> None:
        self._positions_m = positions_m
        self._frequencies_hz = frequencies_hz

    def toward(self, directions: Array) -> Array:
        return delays_to_gains(-directions @ self._positions_m.T / SOUND_SPEED_M_S, self._frequencies_hz)


class _Sphere:
    """Rayleigh's series for a plane wave on a rigid sphere. Its delay is half as long again at low frequencies."""

    def __init__(self, positions_m: Array, frequencies_hz: Array) -> None:
        radii_m = np.linalg.norm(positions_m, axis=1, keepdims=True)
        self._outward = positions_m / np.maximum(radii_m, 1e-9)
        size = np.maximum(2 * np.pi * frequencies_hz * radii_m.mean() / SOUND_SPEED_M_S, 0.01)
        # Spherical Hankel functions of the second kind, from order -1 upward.
        below = np.exp(-1j * size) / size
        hankel = 1j * np.exp(-1j * size) / size
        terms = []
        for order in range(int(size.max()) + 12):
            slope = below - (order + 1) / size * hankel
            needed = order < size + 12
            terms.append(needed * (2 * order + 1) * 1j ** (order - 1) / (size**2 * slope))
            below, hankel = hankel, np.where(needed, (2 * order + 1) / size * hankel - below, 1.0)
        self._terms = np.array(terms, np.complex64)

    def toward(self, directions: Array) -> Array:
        legendre = np.polynomial.legendre.legvander(self._cosines(directions), len(self._terms) - 1)
        gains: Array = legendre.astype(np.complex64) @ self._terms
        return gains

    def _cosines(self, directions: Array) -> Array:
        """Of the angle between each direction and each microphone."""
        cosines: Array = directions @ self._outward.T
        return cosines


class _Head(_Sphere):
    """A human head is longer than it is wide, so it sounds as a sphere would from a slightly different angle."""

    # From the plane between the ears: the true angle, and the sphere's. Fitted to the KEMAR head.
    _TRUE_RAD = np.radians([0.0, 20, 55, 70, 80, 90])
    _SPHERES_RAD = np.radians([0.0, 18.7, 53, 70, 84, 90])

    def _cosines(self, directions: Array) -> Array:
        cosines = np.clip(super()._cosines(directions), -1, 1)
        angles_rad = np.interp(np.arcsin(np.abs(cosines)), self._TRUE_RAD, self._SPHERES_RAD)
        warped: Array = np.sign(cosines) * np.sin(angles_rad)
        return warped


class _Measured:
    """Responses from a SOFA file, blended between the two nearest measured directions."""

    def __init__(self, path: Path, microphones: int, frequencies_hz: Array) -> None:
        import h5py  # Slow to import, and few arrays need it.

        try:
            with h5py.File(path) as sofa:
                kind = np.bytes_(sofa.attrs["SOFAConventions"]).decode()
                if kind != "SimpleFreeFieldHRIR":
                    raise SoundrobotError(f"{path} is a SOFA file of kind {kind}; SimpleFreeFieldHRIR is needed.")
                impulses = sofa["Data.IR"][:]
                rate_hz = sofa["Data.SamplingRate"][0]
                delays = sofa["Data.Delay"][:]
                places = sofa["SourcePosition"][:]
                cartesian = np.bytes_(sofa["SourcePosition"].attrs["Type"]) == b"cartesian"
        except (OSError, KeyError) as error:
            raise SoundrobotError(f"Cannot read {path} as a SOFA file: it is missing, or of another format.") from error
        if impulses.shape[1] != microphones:
            raise SoundrobotError(f"{path} has {impulses.shape[1]} microphones, but the array has {microphones}.")
        alike = np.ptp(impulses, axis=1).max() <= 1e-6 * np.abs(impulses).max()
        if alike and not np.ptp(delays, axis=-1).any():
            raise SoundrobotError(f"{path} has the same response for every microphone, so it can give no bearing.")
        vectors = places if cartesian else unit_vectors(*np.radians(places[:, :2].T))
        self._directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        spectra = impulses.astype(np.complex64) @ delays_to_gains(
            np.arange(impulses.shape[2]) / rate_hz, frequencies_hz
        )
        self._gains = spectra * delays_to_gains(delays / rate_hz, frequencies_hz)

    def toward(self, directions: Array) -> Array:
        angles = np.arccos(np.clip(directions @ self._directions.T, -1, 1))
        nearest = np.argsort(angles, axis=1)[:, :2]
        near, far = np.take_along_axis(angles, nearest, axis=1).T
        first = self._gains[nearest[:, 0]]
        second = self._gains[nearest[:, 1]]
        gains: Array = first * np.exp(
            1j * np.angle(second * first.conj()) * (near / (near + far + 1e-9))[:, None, None]
        )
        return gains
