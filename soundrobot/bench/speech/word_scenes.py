"""The conditions in which a word is said. Each puts a clip one second into a stream, as (samples, channels)."""

from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve

from soundrobot.audio.files import read_mono
from soundrobot.audio.levels import frame_powers, noise_at, rms
from soundrobot.bench.bearings.scenes import word_in
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.datasets import surrey
from soundrobot.datasets.noise import MOTOR, RESTAURANT, held_out_noise

SNR_DB = 10.0


def with_its_own_floor(clip: Array, rng: np.random.Generator) -> Array:
    """Adds a second on each side: noise with the spectrum and level of the clip's quietest tenth of a second."""
    start = int(np.convolve(frame_powers(clip), np.ones(10), "valid").argmin()) * samples_in(0.01)
    quiet = clip[start : start + samples_in(0.1)]
    spectrum = np.abs(np.fft.rfft((quiet - quiet.mean()) * np.hanning(len(quiet)), 2 * SAMPLE_RATE))
    noise = np.fft.irfft(spectrum * np.exp(2j * np.pi * rng.random(len(spectrum))))
    before, after = np.split(noise * quiet.std() / rms(noise) + quiet.mean(), 2)
    return np.concatenate([before, clip, after], dtype=np.float32)


def clean(clip: Array, rng: np.random.Generator) -> Array:
    return with_its_own_floor(clip, rng)[:, None]


def excerpt(recording: Array, length: int, rng: np.random.Generator) -> Array:
    return recording[rng.integers(len(recording) - length) :][:length]


class InRoom:
    """Both ears of the head in a Surrey room. The restaurant's noise comes from four other angles in that room."""

    def __init__(self, data: Path) -> None:
        self._rooms = [list(surrey.responses(data, room).values()) for room in surrey.ROOMS]
        self._noise = read_mono(held_out_noise(data, RESTAURANT))

    def __call__(self, clip: Array, rng: np.random.Generator) -> Array:
        room, dry = self._rooms[rng.integers(len(self._rooms))], np.pad(clip, SAMPLE_RATE)
        talker, *others = (room[angle] for angle in rng.choice(len(room), 5, replace=False))
        word = fftconvolve(dry[:, None], talker, axes=0)[: len(dry)]
        sources = [(excerpt(self._noise, len(dry) + len(each) - 1, rng)[:, None], each) for each in others]
        noise = np.sum([fftconvolve(source, response, "valid", axes=0) for source, response in sources], axis=0)
        return np.asarray(word + noise_at(noise, SNR_DB, rms(word[word_in(dry, 25)])), np.float32)


class OverMotors:
    """An exercise bike and a harmonic whine, equally loud, stand in for the robot."""

    def __init__(self, data: Path) -> None:
        self._bike = read_mono(held_out_noise(data, MOTOR))

    def noise(self, length: int, rng: np.random.Generator) -> Array:
        bike, times_s = excerpt(self._bike, length, rng), np.arange(length) / SAMPLE_RATE
        phase = 2 * np.pi * rng.uniform(150, 600) * times_s + rng.uniform(0, 6) * np.sin(2 * np.pi * 1.3 * times_s)
        whine = np.sum([rng.random() / order * np.sin(order * phase) for order in range(1, 9)], axis=0)
        return np.asarray(bike + noise_at(whine, 0, rms(bike)), np.float32)

    def __call__(self, clip: Array, rng: np.random.Generator) -> Array:
        dry = np.pad(clip, SAMPLE_RATE)
        noise = noise_at(self.noise(len(dry), rng), SNR_DB, rms(dry[word_in(dry, 25)]))
        return np.asarray(dry + noise)[:, None]
