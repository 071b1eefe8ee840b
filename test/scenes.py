"""Sounds with known answers. The delays here are plain geometry, and share no code with the localizer."""

import subprocess
import sys

import numpy as np

from soundrobot.audio.files import read_mono
from soundrobot.audio.levels import loud_span, rms
from soundrobot.core import paths

RATE = 16_000
LEVEL = 0.03


def sample(word):
    return read_mono(paths.find(word, "word", "resource/sounds", ".flac"))


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def spoken(*parts):
    """Words and pauses in seconds, one after another, with silence on each side."""
    clips = [sample(part) if isinstance(part, str) else silence(part) for part in (1.2, *parts, 0.8)]
    return np.concatenate(clips)


def with_noise(samples, level=0.001, seed=0):
    return (samples + np.random.default_rng(seed).normal(0, level, samples.shape)).astype(np.float32)


def bursts(seconds, seed=0):
    """Noise that starts afresh five times a second."""
    time_s = np.arange(round(seconds * RATE)) / RATE
    return np.random.default_rng(seed).normal(0, 0.1, len(time_s)) * (time_s % 0.2 < 0.1)


def from_direction(dry, microphones_m, azimuth_deg, elevation_deg=0.0):
    """A plane wave on bare microphones. `azimuth_deg` may change with each sample."""
    azimuth = np.radians(azimuth_deg) * np.ones(len(dry))
    elevation = np.radians(elevation_deg)
    toward = np.column_stack(
        [np.cos(azimuth) * np.cos(elevation), np.sin(azimuth) * np.cos(elevation), 0 * azimuth + np.sin(elevation)]
    )
    fine = np.fft.irfft(np.fft.rfft(dry), 16 * len(dry)) * 16
    early_samples = toward @ np.transpose(microphones_m) / 343 * RATE
    return np.interp(16 * (np.arange(len(dry))[:, None] + early_samples), np.arange(len(fine)), fine)


def at_level(dry, db=0.0):
    return dry * LEVEL * 10 ** (db / 20) / rms(dry[loud_span(dry)])


def talk(seconds, seed=0, words=("five", "zero", "eight", "one", "two", "cat", "bed")):
    """Someone who never pauses."""
    clips = [sample(word) for word in np.random.default_rng(seed).choice(words, round(5 * seconds))]
    return at_level(np.concatenate([clip[loud_span(clip)] for clip in clips])[: round(seconds * RATE)])


def during(seconds, start_s, dry):
    return np.concatenate([silence(start_s), at_level(dry), silence(seconds)])[: round(seconds * RATE)]


def rattle(seconds):
    rng = np.random.default_rng(0)
    knocks = (rng.random(round(seconds * RATE)) < 10 / RATE) * 1.5
    envelope = 0.3 + np.convolve(knocks, np.exp(-np.arange(1000) / 240))[: len(knocks)]
    return at_level(rng.normal(size=len(knocks)) * envelope)


def scene(array, *sources):
    return with_noise(sum(from_direction(dry, array.microphones_m, deg, 15) for dry, deg in sources), 3e-4)


def command_line(*arguments):
    return [sys.executable, "-m", "soundrobot", *map(str, arguments)]


def soundrobot(*arguments, **options):
    return subprocess.run(command_line(*arguments), capture_output=True, text=True, timeout=150, check=False, **options)
