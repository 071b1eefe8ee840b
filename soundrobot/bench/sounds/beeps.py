"""Made-up alarms, and the beeps of things that are none."""

from collections.abc import Callable

import numpy as np

from soundrobot.core.types import SAMPLE_RATE, Array, samples_in

Maker = Callable[[np.random.Generator], Array]


def beeps(pitch_hz: float, count: int, on_s: float, off_s: float, rest_s: float = 0.0, groups: int = 1) -> Array:
    """A buzzer's square wave, with the harmonics that the sample rate holds."""
    times_s = np.arange(samples_in(on_s)) / SAMPLE_RATE
    orders = np.arange(1, max(2, 7500 / pitch_hz), 2)[:, None]
    tone = (np.sin(2 * np.pi * pitch_hz * orders * times_s) / orders).sum(axis=0)
    group = np.tile(np.pad(tone, (0, samples_in(off_s))), count)
    return 0.1 * np.tile(np.pad(group, (0, samples_in(max(0.0, rest_s - off_s)))), groups).astype(np.float32)


def chime(*pitches_hz: float, apart_s: float = 0.6) -> Array:
    """Struck bars, one after another."""
    times_s = np.arange(samples_in(1.5)) / SAMPLE_RATE
    notes = [
        sum(np.sin(2 * np.pi * pitch_hz * partial * times_s) / partial**2 for partial in (1, 2.76))
        * np.exp(-4 * times_s)
        for pitch_hz in pitches_hz
    ]
    step = samples_in(apart_s)
    placed = [np.pad(note, (number * step, (len(notes) - 1 - number) * step)) for number, note in enumerate(notes)]
    return np.asarray(0.1 * np.sum(placed, axis=0), np.float32)


def _alarm(count: int, half_beat_s: float, rest_s: float) -> Maker:
    """Two groups, within the standards' tenth. One alarm in four is a low sounder, as for bedrooms."""

    def make(rng: np.random.Generator) -> Array:
        pitch_hz = 520 * rng.uniform(0.95, 1.05) if rng.random() < 0.25 else rng.uniform(2800, 3600)
        on_s, off_s, pause_s = rng.uniform(0.9, 1.1, 3) * (half_beat_s, half_beat_s, rest_s)
        return beeps(pitch_hz, count, on_s, off_s, pause_s, groups=2)

    return make


def _pitch_hz(rng: np.random.Generator) -> float:
    """Half are at an alarm's own."""
    return rng.uniform(2800, 3600) if rng.random() < 0.5 else rng.uniform(500, 4200)


def _even(length_s: float) -> tuple[float, float]:
    return length_s, length_s


ALARMS = {"smoke_alarm": _alarm(3, 0.5, 1.5), "co_alarm": _alarm(4, 0.1, 5.0)}
OTHER_BEEPS: dict[str, Maker] = {
    "one beep": lambda rng: beeps(_pitch_hz(rng), 1, rng.uniform(0.05, 3), 0.5),
    "two beeps": lambda rng: beeps(_pitch_hz(rng), 2, *_even(rng.choice([0.1, 0.5])), 2.0, groups=2),
    "three short beeps": lambda rng: beeps(_pitch_hz(rng), 3, rng.uniform(0.05, 0.15), rng.choice([0.1, 0.9])),
    "five beeps": lambda rng: beeps(_pitch_hz(rng), 5, *_even(rng.choice([0.1, 0.5]))),
    "a microwave": lambda rng: beeps(rng.uniform(1900, 2500), int(rng.integers(3, 6)), 0.5, 0.5),
    "a reversing lorry": lambda rng: beeps(_pitch_hz(rng), 8, *rng.uniform(0.4, 0.6, 2)),
    "an alarm clock": lambda rng: beeps(_pitch_hz(rng), 4, *_even(rng.uniform(0.06, 0.1)), 0.5, groups=5),
    "a clock that strikes three": lambda rng: chime(*[_pitch_hz(rng) / 1.5] * 3, apart_s=1.0),
    "keys that are pressed": lambda rng: np.concatenate(
        [beeps(pitch_hz, 1, 0.08, rng.uniform(0.15, 0.9)) for pitch_hz in [_pitch_hz(rng)] * 6]
    ),
}
