"""Sounds with known answers. The delays here are plain geometry, and share no code with the localizer."""

import subprocess
import sys

import numpy as np

from soundrobot.audio.files import read_mono
from soundrobot.core import paths

RATE = 16_000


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
    azimuth, elevation = np.radians(azimuth_deg) * np.ones(len(dry)), np.radians(elevation_deg)
    toward = np.column_stack(
        [np.cos(azimuth) * np.cos(elevation), np.sin(azimuth) * np.cos(elevation), 0 * azimuth + np.sin(elevation)]
    )
    fine = np.fft.irfft(np.fft.rfft(dry), 16 * len(dry)) * 16
    early_samples = toward @ np.transpose(microphones_m) / 343 * RATE
    return np.interp(16 * (np.arange(len(dry))[:, None] + early_samples), np.arange(len(fine)), fine)


def command_line(*arguments):
    return [sys.executable, "-m", "soundrobot", *map(str, arguments)]


def soundrobot(*arguments, **options):
    return subprocess.run(command_line(*arguments), capture_output=True, text=True, timeout=150, check=False, **options)
