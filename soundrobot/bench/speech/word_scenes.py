"""The conditions in which a word is said. Each puts a clip one second into a stream, as (samples, channels)."""

from pathlib import Path

import numpy as np
from scipy.signal import butter, fftconvolve, lfilter

from soundrobot.audio.files import read_mono
from soundrobot.audio.levels import frame_powers, noise_at, rms
from soundrobot.bench.bearings.scenes import word_in
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.datasets import speech_corpora, surrey
from soundrobot.datasets.esc50 import everyday_sounds
from soundrobot.datasets.noise import MOTOR, RESTAURANT, held_out_noise
from soundrobot.datasets.speech_corpora import HeldOut

SNR_DB = 10.0
_TUNING_RT60_S = (0.3, 0.5, 0.7, 0.9)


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


def tuning_noise(data: Path, talkers: int = 8) -> Array:
    """A crowd and a household, from recordings that neither train nor test."""
    rng = np.random.default_rng(0)
    talk = [read_mono(path) for path in speech_corpora.more_readers(data, "tuning")[::3]]
    household = [read_mono(path) for path in everyday_sounds(data, "tuning")[::4]]
    layers = [
        np.concatenate([each / np.sqrt(frame_powers(each).max()) for each in clips])
        for clips in [talk] * talkers + [household] * 3
    ]
    return np.asarray(np.sum([excerpt(layer, 60 * SAMPLE_RATE, rng) for layer in layers], axis=0), np.float32)


def _tuning_motor(data: Path) -> Array:
    return np.concatenate(
        [noise_at(read_mono(path), 0, 1.0) for path in everyday_sounds(data, "tuning") if _is_a_machine(path)]
    )


def _is_a_machine(path: Path) -> bool:
    return path.stem.rsplit("-", 1)[1] in ("36", "44")  # A vacuum cleaner, an engine


def _simulated_room(rt60_s: float) -> list[Array]:
    """Two ears' responses from a few places, each with the direct sound about as far over the echoes as at 1.5 m."""
    rng = np.random.default_rng(round(100 * rt60_s))
    times_s = np.arange(samples_in(rt60_s))[:, None] / SAMPLE_RATE
    responses = []
    for _ in range(8):
        noise = rng.normal(size=(len(times_s), 2)) * (times_s > 0.004)
        low = lfilter(*butter(1, 2000, fs=SAMPLE_RATE), noise, axis=0)
        # Air and furniture take the high frequencies first.
        echoes = low * 10 ** (-3 * times_s / rt60_s) + (noise - low) * 10 ** (-5 * times_s / rt60_s)
        response = echoes / np.linalg.norm(echoes, axis=0) * 10 ** (-rng.uniform(4, 9) / 20)
        response[rng.integers(10, size=2), [0, 1]] = rng.uniform(0.6, 1.2, 2)
        responses.append(response)
    return responses


class InRoom:
    """Both ears of the head in a Surrey room. The restaurant's noise comes from four other angles in that room.

    For tuning, the rooms are simulated, and the noise is other people's talk.
    """

    def __init__(self, data: Path, part: HeldOut = "test") -> None:
        if part == "test":
            self._rooms = [list(surrey.responses(data, room).values()) for room in surrey.ROOMS]
            self._noise = read_mono(held_out_noise(data, RESTAURANT))
        else:
            self._rooms = [_simulated_room(rt60_s) for rt60_s in _TUNING_RT60_S]
            self._noise = tuning_noise(data)

    def __call__(self, clip: Array, rng: np.random.Generator) -> Array:
        room = self._rooms[rng.integers(len(self._rooms))]
        dry = np.pad(clip, SAMPLE_RATE)
        talker, *others = (room[angle] for angle in rng.choice(len(room), 5, replace=False))
        word = fftconvolve(dry[:, None], talker, axes=0)[: len(dry)]
        sources = [(excerpt(self._noise, len(dry) + len(each) - 1, rng)[:, None], each) for each in others]
        noise = np.sum([fftconvolve(source, response, "valid", axes=0) for source, response in sources], axis=0)
        return np.asarray(word + noise_at(noise, SNR_DB, rms(word[word_in(dry, 25)])), np.float32)


class OverMotors:
    """An exercise bike and a harmonic whine, equally loud, stand in for the robot."""

    def __init__(self, data: Path, part: HeldOut = "test") -> None:
        self._bike = read_mono(held_out_noise(data, MOTOR)) if part == "test" else _tuning_motor(data)

    def noise(self, length: int, rng: np.random.Generator) -> Array:
        bike = excerpt(self._bike, length, rng)
        times_s = np.arange(length) / SAMPLE_RATE
        phase = 2 * np.pi * rng.uniform(150, 600) * times_s + rng.uniform(0, 6) * np.sin(2 * np.pi * 1.3 * times_s)
        whine = np.sum([rng.random() / order * np.sin(order * phase) for order in range(1, 9)], axis=0)
        return np.asarray(bike + noise_at(whine, 0, rms(bike)), np.float32)

    def __call__(self, clip: Array, rng: np.random.Generator) -> Array:
        dry = np.pad(clip, SAMPLE_RATE)
        noise = noise_at(self.noise(len(dry), rng), SNR_DB, rms(dry[word_in(dry, 25)]))
        return np.asarray(dry + noise)[:, None]
