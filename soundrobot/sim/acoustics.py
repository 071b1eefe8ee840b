"""A room between a talker and the robot's microphones, from pyroomacoustics' image sources."""

import math

import numpy as np
import pyroomacoustics
import scipy.fft

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.levels import loud_span, rms
from soundrobot.audio.responses import SOUND_SPEED_M_S, ArrayResponse, delays_to_gains, unit_vectors
from soundrobot.core.poses import Pose
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.runtime.settings import RoomSettings

_SPEECH_RMS = 0.03
_TRACKED_ORDER = 1
_LATE_DIRECTIONS = 32
_NOISE_SAMPLES = 2**17
_SHORT_FFT = 1024
_LEAD_SAMPLES = 32  # A head's response begins before the sound reaches its centre.


class Room:
    """The direct sound and first reflections follow the robot as it moves. The rest is diffuse, and stays as it is."""

    def __init__(
        self, settings: RoomSettings, array: MicrophoneArray, height_m: float, rng: np.random.Generator
    ) -> None:
        self._settings, self._height_m = settings, height_m
        self._frequencies_hz = np.fft.rfftfreq(_SHORT_FFT, 1 / SAMPLE_RATE)
        self._response = ArrayResponse(array, self._frequencies_hz)
        self._length = samples_in(max(settings.rt60_s, 0.1))
        # The arena stands off the room's centre, where reflections would arrive all at once.
        self._origin_m = np.array([0.49, 0.505, 0.0]) * settings.size_m
        self._all_round = _evenly_spread(_LATE_DIRECTIONS)
        self._all_round_impulses = self._impulses(self._response.toward(self._all_round))
        self._noise = self._diffuse_noise(rng) * _SPEECH_RMS * 10 ** (-settings.snr_db / 20)
        self._samples_heard = 0
        self._ringing = np.zeros((0, len(array.microphones_m)))

    def place_talker(self, robot: Pose, talker: Pose) -> None:
        settings = self._settings
        absorption, order = pyroomacoustics.inverse_sabine(settings.rt60_s, settings.size_m)
        room = pyroomacoustics.ShoeBox(settings.size_m, materials=pyroomacoustics.Material(absorption), max_order=order)
        room.add_source(self._inside(talker, settings.talker_height_m))
        room.add_microphone(self._inside(robot, self._height_m))
        room.image_source_model()
        source = room.sources[0]
        early = source.orders <= _TRACKED_ORDER
        self._early = source.images.T[early], source.damping[0, early]
        self._late = self._late_impulse(*self._paths(robot, source.images.T[~early], source.damping[0, ~early]))
        self._impulse_at: tuple[Pose, Array] | None = None

    def at_speaking_level(self, dry: Array, robot: Pose) -> Array:
        """Scales a clip so that its loud part reaches the microphones `snr_db` over the noise."""
        span = loud_span(dry)
        scaled: Array = dry * _SPEECH_RMS / rms(_convolve(dry[:, None], self._impulse(robot))[span])
        return scaled

    def hear(self, dry: Array, robot: Pose) -> Array:
        """The next samples at the microphones, given the next samples from the talker."""
        arriving = (
            _convolve(dry[:, None], self._impulse(robot)) if dry.any() else np.zeros((len(dry), self._ringing.shape[1]))
        )
        total = np.zeros((max(len(arriving), len(self._ringing)), arriving.shape[1]))
        total[: len(arriving)] += arriving
        total[: len(self._ringing)] += self._ringing
        self._ringing = total[len(dry) :]
        noise = self._noise.take(np.arange(len(dry)) + self._samples_heard, axis=0, mode="wrap")
        self._samples_heard += len(dry)
        return np.asarray(total[: len(dry)] + noise, np.float32)

    def _impulse(self, robot: Pose) -> Array:
        moved = self._impulse_at[0].step_to(robot) if self._impulse_at else None
        if self._impulse_at is None or moved is None or moved.range_m + abs(moved.yaw_rad) > 0.002:
            directions, delays_s, gains = self._paths(robot, *self._early)
            paths = gains[:, None] * delays_to_gains(delays_s, self._frequencies_hz)
            impulse = self._late.copy()
            impulse[:_SHORT_FFT] += self._impulses((self._response.toward(directions) * paths[:, None]).sum(axis=0)).T
            self._impulse_at = robot, impulse / np.linalg.norm(impulse) * math.sqrt(impulse.shape[1])
        return self._impulse_at[1]

    def _paths(self, robot: Pose, images_m: Array, damping: Array) -> tuple[Array, Array, Array]:
        """Each image's direction in the robot's frame, its delay and its gain."""
        offsets_m = images_m - self._inside(robot, self._height_m)
        distances_m = np.linalg.norm(offsets_m, axis=1)
        level = (offsets_m[:, 0] + 1j * offsets_m[:, 1]) * np.exp(-1j * robot.yaw_rad)
        directions = np.column_stack([level.real, level.imag, offsets_m[:, 2]]) / distances_m[:, None]
        return directions, distances_m / SOUND_SPEED_M_S, damping / distances_m

    def _late_impulse(self, directions: Array, delays_s: Array, gains: Array) -> Array:
        delays = np.rint(delays_s * SAMPLE_RATE).astype(int)
        heard = delays < self._length
        trains = np.zeros((_LATE_DIRECTIONS, self._length))
        # Thousands of echoes of one sign would add up to a rumble that no room has.
        signs = np.random.default_rng(0).choice([-1.0, 1.0], len(delays))
        np.add.at(
            trains, ((directions[heard] @ self._all_round.T).argmax(axis=1), delays[heard]), (signs * gains)[heard]
        )
        pairs = zip(trains, self._all_round_impulses, strict=True)
        late: Array = np.sum([_convolve(train[:, None], impulse.T) for train, impulse in pairs], axis=0)
        return late

    def _diffuse_noise(self, rng: np.random.Generator) -> Array:
        """Pink noise from all round. It repeats without a seam."""
        frequencies_hz = np.fft.rfftfreq(_NOISE_SAMPLES, 1 / SAMPLE_RATE)
        chosen = self._all_round_impulses[::2].astype(np.float32)
        sources = rng.standard_normal((len(chosen), 1, 2 * len(frequencies_hz)), np.float32).view(np.complex64)
        spectrum = (scipy.fft.rfft(chosen, _NOISE_SAMPLES) * sources).sum(axis=0) / np.sqrt(
            np.maximum(frequencies_hz, 100)
        )
        noise: Array = scipy.fft.irfft(spectrum).T
        return noise / rms(noise)

    def _impulses(self, gains: Array) -> Array:
        return np.roll(np.fft.irfft(gains), _LEAD_SAMPLES, axis=-1)

    def _inside(self, pose: Pose, height_m: float) -> Array:
        return np.asarray(
            np.clip(
                self._origin_m + np.array([pose.x_m, pose.y_m, height_m]), 0.05, np.array(self._settings.size_m) - 0.05
            )
        )


def _convolve(first: Array, second: Array) -> Array:
    length = len(first) + len(second) - 1
    size = scipy.fft.next_fast_len(length, real=True)
    result: Array = scipy.fft.irfft(
        scipy.fft.rfft(first, size, axis=0) * scipy.fft.rfft(second, size, axis=0), size, axis=0
    )
    return result[:length]


def _evenly_spread(count: int) -> Array:
    """A Fibonacci lattice on the sphere."""
    steps = np.arange(count) + 0.5
    return unit_vectors(np.pi * (1 + math.sqrt(5)) * steps, np.arcsin(1 - 2 * steps / count))
