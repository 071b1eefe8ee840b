"""Puts a dry clip in a random room, behind a random microphone."""

import numpy as np
import scipy.fft

from soundrobot.audio.levels import noise_at, rms
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in

_ROOMS = 400


class Augmenter:
    def __init__(self, noises: list[Array], speech: list[Array], rng: np.random.Generator) -> None:
        self._noises = noises
        self._speech = speech
        self._rng = rng
        self._rooms = [self._room_response() for _ in range(_ROOMS)]

    def excerpt(self, recordings: list[Array], length: int) -> Array:
        recording = recordings[self._rng.integers(len(recordings))]
        start = self._rng.integers(max(1, len(recording) - length))
        return np.resize(recording[start : start + length], length)

    def coloured(self, samples: Array, reverberant: bool) -> Array:
        rng = self._rng
        room = self._rooms[rng.integers(_ROOMS)][: len(samples)] if reverberant else np.ones(1, np.float32)
        size = scipy.fft.next_fast_len(len(samples) + len(room), real=True)
        gains_db = rng.normal(0, rng.uniform(0, 6), 9)
        gains_db[0] -= rng.uniform(0, 25)
        if rng.random() < 0.12:
            gains_db[-rng.integers(1, 3) :] -= rng.uniform(15, 60)
        knots_hz = [0, 150, 300, 600, 1200, 2400, 3800, 4800, 8000]
        response = np.interp(scipy.fft.rfftfreq(size, 1 / SAMPLE_RATE), knots_hz, gains_db).astype(np.float32)
        spectrum = scipy.fft.rfft(samples, size) * np.exp(response * np.float32(np.log(10) / 20))
        if reverberant:
            spectrum *= scipy.fft.rfft(room, size)
        coloured: Array = scipy.fft.irfft(spectrum, size)[: len(samples)]
        return coloured

    def _room_response(self) -> Array:
        """A direct path, then reflections that grow denser as they decay."""
        rng = self._rng
        rt60_s = rng.uniform(0.15, 0.9)
        times_s = np.arange(samples_in(0.7 * rt60_s)) / SAMPLE_RATE
        arrives = rng.random(len(times_s)) < (times_s / rng.uniform(0.03, 0.1)) ** 2 + 0.01
        response = rng.normal(size=len(times_s)) * arrives * 10 ** (-3 * times_s / rt60_s)
        response *= 10 ** (-rng.uniform(-7, 12) / 20) / np.linalg.norm(response)
        response[0] = 1
        return np.asarray(response, np.float32)

    def noise(self, length: int) -> Array:
        rng = self._rng
        kind = rng.random()
        if kind < 0.2:
            return self.babble(length)
        noise = self.excerpt(self._noises, length)
        if kind < 0.35:
            phase = np.arange(length, dtype=np.float32) * np.float32(2 * np.pi * rng.uniform(50, 700) / SAMPLE_RATE)
            whine = np.sum(
                [np.float32(rng.random()) * np.sin(phase * int(order)) for order in rng.integers(1, 11, 4)], axis=0
            )
            noise = noise + noise_at(whine, rng.uniform(-10, 10), rms(noise))
        return self.coloured(noise, reverberant=False)

    def babble(self, length: int) -> Array:
        talkers = [self.excerpt(self._speech, length) for _ in range(self._rng.integers(4, 8))]
        return self.coloured(np.sum([talker / rms(talker) for talker in talkers], axis=0), reverberant=True)
