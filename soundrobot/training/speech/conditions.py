"""What a room, a microphone, other talkers and the front end do to speech before the encoder hears it."""

import numpy as np
import soxr

from soundrobot.audio.features import LogMelSettings, mel_power, under_peak
from soundrobot.audio.levels import noise_at, rms
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.training.augmentation import Augmenter

_BACKGROUNDS = 500
_BACKGROUND_SAMPLES = samples_in(6)
_REVERBERANT_SHARE = 0.62
_TWO_CHANNEL_SHARE = 0.3
_TALKER_SHARE = 0.2
_SEPARATED_SHARE = 0.1
_CLIPPED_SHARE = 0.05


class Conditions:
    def __init__(
        self,
        noises: list[Array],
        sounds: list[Array],
        speech: list[Array],
        features: LogMelSettings,
        snr_db: tuple[float, float, float],
        rng: np.random.Generator,
    ) -> None:
        """`sounds` are short, such as notes and barks. `snr_db` is the least, the most likely and the most."""
        self._features = features
        self._snr_db = snr_db
        self._sounds = sounds
        self._rng = rng
        self._augmenter = Augmenter(noises, speech, rng)
        # Made once, as making one for each clip would take as long as learning from it.
        self._backgrounds = [self._background() for _ in range(_BACKGROUNDS)]
        self._talkers = [
            self._augmenter.coloured(self._augmenter.excerpt(speech, _BACKGROUND_SAMPLES), reverberant=True)
            for _ in range(_BACKGROUNDS)
        ]

    def windows(self, clip: Array, count: int, frames: int, slowest: float, is_speech: bool) -> Array:
        """`count` windows that hold all of `clip` between them, as (window, band, frame).

        It is said up to `slowest` times more slowly.
        """
        rng = self._rng
        hop = self._features.hop_samples
        voice = soxr.resample(clip, SAMPLE_RATE * np.exp(rng.uniform(-0.14, 0.14)), SAMPLE_RATE, "LQ")
        length = max(int(count * frames * hop / rng.uniform(0.85, slowest)), len(voice) + 4 * hop)
        before = int((length - len(voice)) * rng.uniform(0.15, 0.85))
        dry = np.pad(voice, (before, length - len(voice) - before))
        channels = 2 if rng.random() < _TWO_CHANNEL_SHARE else 1
        reverberant = rng.random() < _REVERBERANT_SHARE
        heard = np.stack([self._augmenter.coloured(dry, reverberant) for _ in range(channels)], axis=1)
        # A quieter talker is ignored only where a louder one is in the same window.
        may_talk = is_speech and (count == 1 or length - len(voice) < frames * hop / 2)
        power = self._in_noise(heard, rms(heard[before : before + len(voice)]), may_talk)
        pieces = np.split(self._warped(power, count * frames), count, axis=1)
        return np.stack([self._masked(under_peak(piece, self._features)) for piece in pieces])

    def _in_noise(self, heard: Array, level: float, may_talk: bool) -> Array:
        rng = self._rng
        length, channels = heard.shape
        noise = np.stack([self._augmenter.excerpt(self._backgrounds, length) for _ in range(channels)], axis=1)
        noise = noise_at(noise, rng.triangular(*self._snr_db), level)
        draw = rng.random() if may_talk else 1.0
        talker = self._augmenter.excerpt(self._talkers, length)[:, None]
        if draw < _SEPARATED_SHARE:
            return self._separated(heard, noise + noise_at(talker, rng.uniform(0, 14), level))
        if draw < _SEPARATED_SHARE + _TALKER_SHARE:
            noise = noise + noise_at(talker, rng.uniform(5, 24), level)
        mixed = heard + noise
        if rng.random() < _CLIPPED_SHARE:
            mixed = np.clip(mixed / np.abs(mixed).max() * rng.uniform(1.5, 5), -1, 1)
        return mel_power(mixed, self._features)

    def _separated(self, heard: Array, others: Array) -> Array:
        """As a filter leaves it that knows only roughly which parts are the talker's."""
        rng = self._rng
        wanted = mel_power(heard, self._features)
        unwanted = mel_power(others, self._features)
        bands, frames = wanted.shape
        doubt = np.exp(rng.normal(0, 1.5, (bands // 2, frames // 3 + 1))).repeat(2, axis=0).repeat(3, axis=1)
        mask = wanted / (wanted + unwanted * doubt[:, :frames] + 1e-20)
        filtered: Array = (wanted + unwanted) * np.maximum(mask ** rng.uniform(0.6, 2), 10 ** -rng.uniform(0.8, 2.5))
        return filtered

    def _background(self) -> Array:
        rng = self._rng
        kind = rng.random()
        if kind < 0.25:
            return self._augmenter.babble(_BACKGROUND_SAMPLES)
        steady = self._augmenter.noise(_BACKGROUND_SAMPLES)
        if kind < 0.6:
            return steady
        events = np.zeros(_BACKGROUND_SAMPLES, np.float32)
        knocks = kind < 0.8
        for start in rng.integers(_BACKGROUND_SAMPLES, size=rng.integers(8, 70 if knocks else 30)):
            event = self._knock() if knocks else self._augmenter.excerpt(self._sounds, samples_in(0.8))
            event = event[: _BACKGROUND_SAMPLES - start] * np.float32(rng.lognormal(0, 0.7) / (rms(event) + 1e-4))
            events[start : start + len(event)] += event
        events = self._augmenter.coloured(events, reverberant=True)
        return events + noise_at(steady, rng.uniform(-3, 15), rms(events))

    def _knock(self) -> Array:
        """A dish, or a gear's tooth: a burst of noise, and a few resonances that die away."""
        rng = self._rng
        times_s = np.arange(samples_in(0.2)) / SAMPLE_RATE
        rings = np.sin(2 * np.pi * rng.uniform(400, 7000, (4, 1)) * times_s).sum(axis=0) * rng.random()
        knock = (rings + rng.normal(size=len(times_s)) * rng.random()) * np.exp(-times_s / rng.uniform(0.005, 0.05))
        return np.asarray(knock, np.float32)

    def _warped(self, power: Array, frames: int) -> Array:
        knots = max(7, frames // 30)
        pace = np.interp(np.arange(frames), np.linspace(0, frames, knots), self._rng.uniform(0.8, 1.25, knots))
        places = np.cumsum(pace) / pace.sum() * (power.shape[1] - 1.001)
        earlier = places.astype(int)
        part = (places % 1).astype(np.float32)
        warped: Array = power[:, earlier] ** (1 - part) * power[:, earlier + 1] ** part
        return warped

    def _masked(self, mel: Array) -> Array:
        for axis, widest in ((0, 12), (0, 7), *[(1, 5)] * (mel.shape[1] // 80)):
            if self._rng.random() < 0.5:
                start = self._rng.integers(mel.shape[axis])
                np.moveaxis(mel, axis, 0)[start : start + self._rng.integers(1, widest)] = mel.mean()
        return mel
