"""Made-up beeps, sirens, bells and knocks, which show a model that some sounds are none of its classes."""

import numpy as np

from soundrobot.core.types import SAMPLE_RATE, Array, samples_in


def odd_sound(rng: np.random.Generator) -> Array:
    times_s = np.arange(samples_in(rng.uniform(0.4, 4)), dtype=np.float32) / SAMPLE_RATE
    return np.asarray((_wail, _beeps, _strikes)[rng.integers(3)](times_s, rng), np.float32)


def _wail(times_s: Array, rng: np.random.Generator) -> Array:
    sweep = np.sin(2 * np.pi * (np.exp(rng.uniform(-2, 1.7)) * times_s + rng.random()))
    return _harmonics(np.exp(rng.uniform(5.7, 8.0) + rng.uniform(0, 0.5) * sweep), rng)


def _beeps(times_s: Array, rng: np.random.Generator) -> Array:
    beat, into = np.divmod(times_s / rng.uniform(0.08, 0.8), 1)
    pitches_hz = np.exp(rng.uniform(5.7, 8.0) + rng.uniform(0, 0.5) * rng.random(rng.integers(1, 5)))
    beeps: Array = _harmonics(pitches_hz[beat.astype(int) % len(pitches_hz)], rng) * (into < rng.uniform(0.3, 1.2))
    return beeps


def _strikes(times_s: Array, rng: np.random.Generator) -> Array:
    """Short, low rings are knocks, and long ones bells."""
    ring_s = np.exp(rng.uniform(-4.2, 0))
    partials_hz = np.exp(rng.uniform(4.3, 5.8 if ring_s < 0.06 else 7) + rng.uniform(0, 2, (6, 1))).astype(np.float32)
    since_s = times_s % (rng.uniform(0.13, 0.3) + 2 * ring_s)
    tone = (rng.random((6, 1), np.float32) * np.sin(2 * np.pi * partials_hz * since_s)).sum(axis=0)
    thud = rng.uniform(0, 0.4) * rng.normal(size=len(times_s)) * np.exp(-since_s / 0.005)
    strikes: Array = tone * np.exp(-since_s / ring_s) + thud
    return strikes


def _harmonics(pitch_hz: Array, rng: np.random.Generator) -> Array:
    phase = (2 * np.pi * (np.cumsum(pitch_hz, dtype=float) / SAMPLE_RATE % 1)).astype(np.float32)
    orders = np.arange(1, 1 + np.clip(7500 // pitch_hz.max(), 1, rng.integers(1, 9)), dtype=np.float32)[:, None]
    tone: Array = (rng.uniform(0.2, 1, orders.shape) / orders * np.sin(orders * phase)).sum(axis=0)
    return tone
