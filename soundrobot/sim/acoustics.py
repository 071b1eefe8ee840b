"""A room between sounds and the robot's microphones, from pyroomacoustics' image sources."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyroomacoustics
import scipy.fft
from scipy.signal import fftconvolve

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.levels import loud_span, rms
from soundrobot.audio.responses import SOUND_SPEED_M_S, ArrayResponse, delays_to_gains, unit_vectors
from soundrobot.core.poses import Pose
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.runtime.settings import WALL_MARGIN_M, RoomSettings

SPEECH_RMS = 0.03
_TRACKED_ORDER = 1
_HIGHEST_ORDER = 45
_LATE_DIRECTIONS = 32
_NOISE_SAMPLES = 2**17
_SHORT_FFT = 1024
_PIECE = _SHORT_FFT // 2
_FREQUENCIES_HZ = np.fft.rfftfreq(_SHORT_FFT, 1 / SAMPLE_RATE)
_LEAD_SAMPLES = 32  # A head's response begins before the sound reaches its centre.
_FARTHEST_SHIFT_M = 3.0
_SHIFT_SAMPLES = samples_in(_FARTHEST_SHIFT_M / SOUND_SPEED_M_S)
_FROM_THE_WALL_M = 0.05
_LEAST_DISTANCE_M = 0.02


class Room:
    """Poses are in the world's frame. The walls stand round its origin, and shift to hold the poses in `around`."""

    def __init__(
        self,
        settings: RoomSettings,
        array: MicrophoneArray,
        height_m: float,
        rng: np.random.Generator,
        around: Sequence[Pose] = (),
    ) -> None:
        self.settings = settings
        self.height_m = height_m
        self.response = ArrayResponse(array, _FREQUENCIES_HZ)
        self.microphones_m = _turned(array.positions_m, math.radians(array.yaw_deg))
        self._rng = np.random.default_rng(rng.integers(2**32))
        # The arena stands off the room's centre, where reflections would arrive all at once.
        self._origin_m = np.array([0.49, 0.505, 0.0]) * settings.size_m
        if around:
            places_m = np.array([(pose.x_m, pose.y_m) for pose in around])
            highest_m = np.array(settings.size_m[:2]) - WALL_MARGIN_M - places_m.max(axis=0)
            self._origin_m[:2] = np.clip(self._origin_m[:2], WALL_MARGIN_M - places_m.min(axis=0), highest_m)
        self._samples_heard = 0

    def inside(self, pose: Pose, height_m: float) -> Array:
        """From the room's corner. What lies beyond a wall is heard as at that wall."""
        place_m = self._origin_m + np.array([pose.x_m, pose.y_m, height_m])
        return np.asarray(np.clip(place_m, _FROM_THE_WALL_M, np.array(self.settings.size_m) - _FROM_THE_WALL_M))

    def noise(self, samples: int) -> Array:
        """The next of the room's own pink noise, which comes from all round."""
        noise: Array = self._noise.take(np.arange(samples) + self._samples_heard, axis=0, mode="wrap")
        self._samples_heard += samples
        return noise

    @cached_property
    def _noise(self) -> Array:
        """It repeats without a seam."""
        frequencies_hz = np.fft.rfftfreq(_NOISE_SAMPLES, 1 / SAMPLE_RATE)
        chosen = _impulses(self.response.toward(_ALL_ROUND[::2])).astype(np.float32)
        sources = self._rng.standard_normal((len(chosen), 1, 2 * len(frequencies_hz)), np.float32).view(np.complex64)
        white = (scipy.fft.rfft(chosen, _NOISE_SAMPLES) * sources).sum(axis=0)
        noise: Array = scipy.fft.irfft(white / np.sqrt(np.maximum(frequencies_hz, 100))).T
        scaled: Array = noise * (SPEECH_RMS * 10 ** (-self.settings.snr_db / 20) / rms(noise))
        return scaled


class Emitter:
    """A place in a room that sound comes from. From where the robot then is, it arrives as loud as it was given.

    The direct sound and first reflections are exact wherever the robot goes. Later ones arrive as plane waves.
    """

    def __init__(self, room: Room, robot: Pose, place: Pose, height_m: float) -> None:
        self._room = room
        self._ringing = np.zeros((0, len(room.microphones_m)))
        self.move(robot, place, height_m)

    def move(self, robot: Pose, place: Pose, height_m: float) -> None:
        settings = self._room.settings
        absorption, order = pyroomacoustics.inverse_sabine(settings.rt60_s, settings.size_m)
        box = pyroomacoustics.ShoeBox(
            settings.size_m, materials=pyroomacoustics.Material(absorption), max_order=min(order, _HIGHEST_ORDER)
        )
        self._placed_m = self._room.inside(robot, self._room.height_m)
        box.add_source(self._room.inside(place, height_m))
        box.add_microphone(self._placed_m)
        box.image_source_model()
        source = box.sources[0]
        early = source.orders <= _TRACKED_ORDER
        self._images_m = source.images.T[early]
        self._damping = source.damping[0, early]
        self._late = self._late_pieces(source.images.T[~early], source.damping[0, ~early], _HIGHEST_ORDER / order)
        impulse = self._unscaled_impulse(robot)
        self._gain = math.sqrt(impulse.shape[1]) / float(np.linalg.norm(impulse))
        self._impulse_at = robot, self._gain * impulse

    def impulse(self, robot: Pose) -> Array:
        """As (samples, microphone)."""
        moved = self._impulse_at[0].step_to(robot)
        if moved.range_m + abs(moved.yaw_rad) > 0.002:
            self._impulse_at = robot, self._gain * self._unscaled_impulse(robot)
        return self._impulse_at[1]

    def at_speaking_level(self, dry: Array, robot: Pose) -> Array:
        """Scales a clip so that its loud part reaches the microphones `snr_db` over the room's noise."""
        arriving = fftconvolve(dry[:, None], self.impulse(robot), axes=0)
        scaled: Array = dry * SPEECH_RMS / rms(arriving[loud_span(dry)])
        return scaled

    def hear(self, dry: Array, robot: Pose) -> Array:
        """The next samples at the microphones, given the next samples from here."""
        arriving = fftconvolve(dry[:, None], self.impulse(robot), axes=0) if dry.any() else self._ringing[:0]
        total = np.zeros((max(len(dry), len(arriving), len(self._ringing)), self._ringing.shape[1]))
        total[: len(arriving)] += arriving
        total[: len(self._ringing)] += self._ringing
        self._ringing = total[len(dry) :]
        return total[: len(dry)]

    def _unscaled_impulse(self, robot: Pose) -> Array:
        centre_m = self._room.inside(robot, self._room.height_m)
        impulse = self._late_impulse(centre_m - self._placed_m, robot.yaw_rad)
        offsets_m = _turned(self._images_m - centre_m, -robot.yaw_rad)
        directions = offsets_m / (np.linalg.norm(offsets_m, axis=1, keepdims=True) + 1e-9)
        # A near source's wave is curved. The response holds the delays that a plane one would have.
        distances_m = np.linalg.norm(offsets_m[:, None] - self._room.microphones_m, axis=2)
        delays_s = (distances_m + directions @ self._room.microphones_m.T) / SOUND_SPEED_M_S
        gains = self._damping[:, None] / np.maximum(distances_m, _LEAST_DISTANCE_M)
        paths = gains[..., None] * delays_to_gains(delays_s, _FREQUENCIES_HZ)
        impulse[:_SHORT_FFT] += _impulses((self._room.response.toward(directions) * paths).sum(axis=0)).T
        return impulse

    def _late_pieces(self, images_m: Array, damping: Array, traced_share: float) -> Array:
        """The echoes from each of a few directions, as spectra of short pieces: (frequency, direction, piece)."""
        settings = self._room.settings
        pieces = math.ceil(samples_in(settings.rt60_s) / _PIECE)
        trains = np.zeros((_LATE_DIRECTIONS, pieces * _PIECE))
        offsets_m = images_m - self._placed_m
        distances_m = np.linalg.norm(offsets_m, axis=1)
        delays = np.rint(distances_m / SOUND_SPEED_M_S * SAMPLE_RATE).astype(int)
        traced = min(trains.shape[1], samples_in(traced_share * settings.rt60_s))
        heard = delays < traced
        rng = np.random.default_rng(0)
        # Thousands of echoes of one sign would add up to a rumble that no room has.
        gains = rng.choice([-1.0, 1.0], len(delays)) * damping / distances_m
        np.add.at(trains, ((offsets_m[heard] @ _ALL_ROUND.T).argmax(axis=1), delays[heard]), gains[heard])
        # In a small, live room there are millions more. They go on as noise that dies away at the same rate.
        decay = 10 ** (-3 * np.arange(trains.shape[1] - traced) / samples_in(settings.rt60_s))
        trains[:, traced:] = rng.normal(0, rms(trains[:, traced - 200 : traced]), (len(trains), len(decay))) * decay
        spectra = scipy.fft.rfft(trains.reshape(_LATE_DIRECTIONS, pieces, _PIECE).astype(np.float32), _SHORT_FFT)
        return np.ascontiguousarray(spectra.transpose(2, 0, 1))

    def _late_impulse(self, shift_m: Array, yaw_rad: float) -> Array:
        nearer_m = np.clip(_ALL_ROUND @ shift_m, -_FARTHEST_SHIFT_M, _FARTHEST_SHIFT_M)
        delays_s = (_LEAD_SAMPLES + _SHIFT_SAMPLES) / SAMPLE_RATE - nearer_m / SOUND_SPEED_M_S
        arriving = self._room.response.toward(_turned(_ALL_ROUND, -yaw_rad))
        gains = arriving * delays_to_gains(delays_s, _FREQUENCIES_HZ)[:, None]
        pieces = scipy.fft.irfft((np.ascontiguousarray(gains.T, np.complex64) @ self._late).transpose(1, 2, 0))
        impulse = np.zeros((pieces.shape[0], pieces.shape[1] + 1, _PIECE))
        impulse[:, :-1] += pieces[..., :_PIECE]
        impulse[:, 1:] += pieces[..., _PIECE:]
        return impulse.reshape(len(impulse), -1).T[_SHIFT_SAMPLES:]


def _impulses(gains: Array) -> Array:
    return np.roll(np.fft.irfft(gains), _LEAD_SAMPLES, axis=-1)


def _turned(vectors: Array, yaw_rad: float) -> Array:
    level = (vectors[:, 0] + 1j * vectors[:, 1]) * np.exp(1j * yaw_rad)
    return np.column_stack([level.real, level.imag, vectors[:, 2]])


def _evenly_spread(count: int) -> Array:
    """A Fibonacci lattice on the sphere."""
    steps = np.arange(count) + 0.5
    return unit_vectors(np.pi * (1 + math.sqrt(5)) * steps, np.arcsin(1 - 2 * steps / count))


_ALL_ROUND = _evenly_spread(_LATE_DIRECTIONS)
