"""Finds the channels that would give a wrong bearing, or drown the others."""

import itertools
import math
from collections.abc import Mapping
from typing import Literal

import numpy as np

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.responses import SOUND_SPEED_M_S
from soundrobot.core.types import SAMPLE_RATE, Array

Fault = Literal["dead", "noisy", "copied", "inverted"]
Faults = Mapping[int, Fault]  # By microphone

_LOUD = 30.0  # A channel's power over its background
_UNMOVED = 1.5
_DEAD_SHARE = 1e-4
_FLAT_POWER = 1e-20
_DITHER_POWER = 4e-9  # Of the changes in two channels' last bit, at 16 bits
_BACKGROUND_CHUNKS = 30
_QUIET_RISE_A_CHUNK = 1.02
_OPPOSED = -0.6
_IN_STEP = -0.2
_POLARITY_MEMORY = 0.97
_LOWEST_HZ = 100.0
_HIGHEST_HZ = 700.0
_TONE_STEP_HZ = 30.0
_FEWEST_TONES = 4
_LEAKED_SHARE = 1e-3
_CHUNKS_A_VERDICT = 4
_WORDING = {
    "dead": ("is dead", "are dead"),
    "noisy": ("gives only noise", "give only noise"),
    "copied": ("carries another's signal", "carry the same signal"),
    "inverted": ("is wired with its polarity inverted", "are wired with their polarity inverted"),
}


def describe(faults: Faults) -> str:
    named = []
    for kind, (of_one, of_many) in _WORDING.items():
        *first, last = [str(number) for number in sorted(faults) if faults[number] == kind] or [""]
        if first:
            named.append(f"microphones {', '.join(first)} and {last} {of_many}")
        elif last:
            named.append(f"microphone {last} {of_one}")
    return ", and ".join(named)


class ChannelCheck:
    """Takes one chunk after another. A fault stands until a loud sound shows that it has gone."""

    def __init__(self, chunk_samples: int, channels: int, array: MicrophoneArray | None) -> None:
        fits = array and len(array.microphones_m) == channels
        self._polarity = _Polarity(chunk_samples, array) if array and fits else None
        self._quietest = np.eye(channels)
        self._quiet_power = math.inf
        self._powers = np.full((_BACKGROUND_CHUNKS, channels), np.inf)
        self._chunks = 0
        self._proven = np.zeros(channels, bool)  # It has heard a sound that another heard too.
        self._standing: Faults = {}
        self._suspected: Faults = {}
        self.faults: Faults = {}

    def update(self, samples: Array) -> None:
        if samples.shape[1] == 1 or not samples.any():
            return
        products = _products(samples)
        self._powers[self._chunks % _BACKGROUND_CHUNKS] = products.diagonal()
        self._chunks += 1
        # Behind a noise gate only the last bit flickers, and it may do so in step.
        if products.diagonal().max() < _DITHER_POWER:
            return
        self._quiet_power *= _QUIET_RISE_A_CHUNK
        if products.trace() < self._quiet_power:
            self._quietest = products
            self._quiet_power = products.trace()
        floors = self._powers.min(axis=0)
        if (verdict := self._judge(products, floors)) is not None:
            # A sound that starts at a chunk's very end has reached only one microphone, so one chunk proves no fault.
            self._standing = verdict if verdict in ({}, self._suspected) else self._standing
            self._suspected = verdict
        faults = {**self._standing, **self._roaring(floors.tolist())}
        self.faults = {**(self._polarity.inverted(samples, faults) if self._polarity else {}), **faults}

    def _judge(self, products: Array, floors: Array) -> Faults | None:
        """None if the sound is too faint to tell."""
        powers = products.diagonal()
        rises = powers / floors
        loud = rises.max() > _LOUD
        if not loud and self._standing:
            return None
        faults = self._unmoved(powers, floors) if loud else _faint(powers.tolist())
        for number in self._twins(products, loud):
            faults.setdefault(number, "copied")
        return faults if faults or loud else None

    def _unmoved(self, powers: Array, floors: Array) -> dict[int, Fault]:
        """The channels that missed a loud sound, or the one that made it by itself."""
        rises = powers / floors
        risen = rises > _LOUD
        missed = (rises < _UNMOVED) | (powers <= _DEAD_SHARE * powers[risen].max())
        if np.count_nonzero(risen) > 1:
            self._proven |= risen
        elif np.count_nonzero(missed & self._proven) > 1:
            return {int(rises.argmax()): "noisy"}
        usual = floors[risen].max()
        return {number: "noisy" if floors[number] > 4 * usual else "dead" for number in np.flatnonzero(missed).tolist()}

    def _twins(self, products: Array, loud: bool) -> list[int]:
        alike = _alike(products)
        if np.count_nonzero(alike > 0.999) <= len(alike):
            return []
        # Mono that was saved as stereo differs only by its dither.
        same = alike > 1 - np.clip(_DITHER_POWER / products.diagonal().max(), 1e-7, 1e-3)
        if loud and self._quiet_power < products.trace() / _LOUD:
            # A sound from straight ahead is alike in two microphones, but the background is not.
            same |= (alike > 0.999) & (_alike(self._quietest) > 0.99)
        live = products.diagonal() > _FLAT_POWER
        twins: list[int] = np.flatnonzero((same & live & live[:, None]).sum(axis=0) > 1).tolist()
        return twins

    def _roaring(self, floors: list[float]) -> dict[int, Fault]:
        """A channel whose background is far above that of most. Of two, either might be the faulty one."""
        live = sorted(
            floor for number, floor in enumerate(floors) if floor > _FLAT_POWER and self._standing.get(number) != "dead"
        )
        usual = live[len(live) // 2] if len(live) > 2 else math.inf
        return {number: "noisy" for number, floor in enumerate(floors) if floor > _LOUD * usual}


class _Polarity:
    """A wave far longer than the array presses on all its microphones at once, wherever it comes from."""

    def __init__(self, chunk_samples: int, array: MicrophoneArray) -> None:
        width_m = max(itertools.starmap(math.dist, itertools.combinations(array.microphones_m, 2)))
        tones_hz = np.arange(_LOWEST_HZ, min(_HIGHEST_HZ, SOUND_SPEED_M_S / width_m / 6), _TONE_STEP_HZ)
        phases = 2 * np.pi * np.outer(tones_hz, np.arange(chunk_samples) / SAMPLE_RATE)
        self._analysis = (np.vstack([np.cos(phases), np.sin(phases)]) * np.hanning(chunk_samples)).astype(np.float32)
        self._products = np.zeros((len(tones_hz), len(array.microphones_m), len(array.microphones_m)))
        self._power = 0.0
        self._chunks = 0
        self._inverted: dict[int, Fault] = {}

    def inverted(self, samples: Array, faults: Faults) -> dict[int, Fault]:
        """Among the channels that have no other fault."""
        if len(self._products) < _FEWEST_TONES:
            return {}
        tones = (self._analysis @ samples).reshape(2, len(self._products), -1)
        self._products = _POLARITY_MEMORY * self._products + tones.transpose(1, 2, 0) @ tones.transpose(1, 0, 2)
        self._power = _POLARITY_MEMORY * self._power + float(np.vdot(samples, samples))
        self._chunks += 1
        if self._chunks % _CHUNKS_A_VERDICT == 0:
            self._judge([number for number in range(samples.shape[1]) if number not in faults])
        return self._inverted

    def _judge(self, sound: list[int]) -> None:
        powers = self._products.diagonal(axis1=1, axis2=2)
        # What a higher tone leaks into these says nothing.
        scales = (powers[:, None] + powers[:, :, None]) / 2 + _LEAKED_SHARE * self._power + _FLAT_POWER
        agreement = (self._products / scales).mean(axis=0).tolist()
        opposed = [
            number for number in sound if agreement[sound[0]][number] < (_IN_STEP if self._inverted else _OPPOSED)
        ]
        fewer = opposed if 2 * len(opposed) <= len(sound) else [number for number in sound if number not in opposed]
        self._inverted = dict.fromkeys(fewer, "inverted")


def _faint(powers: list[float]) -> dict[int, Fault]:
    least = max(_FLAT_POWER, _DEAD_SHARE * sorted(powers)[len(powers) // 2])
    return {number: "dead" for number, power in enumerate(powers) if power <= least}


def _products(samples: Array) -> Array:
    """Of the changes from sample to sample, as hum and rumble are alike in any two microphones."""
    changes = np.subtract(samples[1:], samples[:-1], dtype=float)
    products: Array = changes.T @ changes / len(changes) + 1e-30
    return products


def _alike(products: Array) -> Array:
    powers = products.diagonal()
    coherence: Array = products**2 / powers / powers[:, None]
    return coherence
