"""Faults of the microphones that would give a confident, wrong bearing."""

import numpy as np

from soundrobot.core.types import Array

_LOUD, _UNMOVED = 30.0, 1.5  # A channel's power over its background
_DITHER_POWER = 4e-9  # Of the changes in two channels' last bit, at 16 bits
_QUIET_CHUNKS_A_LOOK = 4


class ChannelCheck:
    """A fault stands until a loud sound shows that it has gone."""

    def __init__(self) -> None:
        self._background: Array | None = None
        self._quiet_chunks = 0
        self.fault = self._suspected = ""

    def on_quiet(self, samples: Array) -> None:
        if self._quiet_chunks % _QUIET_CHUNKS_A_LOOK == 0:
            products = _products(samples)
            # It drops at once and rises slowly, as the tail of a word is quiet too.
            ceiling = np.inf if self._background is None else 1.3 * self._background.trace()
            self._background = products * min(1.0, ceiling / products.trace())
        self._quiet_chunks += 1

    def on_sound(self, samples: Array) -> None:
        # A sound that starts at a chunk's very end has reached only one microphone, so one chunk proves no fault.
        if (verdict := self._judge(_products(samples))) is not None:
            self.fault = verdict if verdict in ("", self._suspected) else self.fault
            self._suspected = verdict

    def _judge(self, products: Array) -> str | None:
        """None if the sound is too faint to tell."""
        powers, alike = products.diagonal(), _alike(products)
        if powers.min() <= 1e-4 * powers.max():
            return f"microphone {powers.argmin()} is dead"
        # Mono that was saved as stereo differs only by its dither.
        if alike.min() > 1 - max(1e-7, min(1e-3, _DITHER_POWER / powers.max())):
            return "the microphones carry the same signal"
        if self._background is None:
            return ""
        rises = powers / self._background.diagonal()
        return self._loud_fault(rises, alike, self._background) if rises.max() > _LOUD else None

    def _loud_fault(self, rises: Array, alike: Array, background: Array) -> str:
        if rises.min() < _UNMOVED:
            return f"microphone {rises.argmin()} is dead"
        # A sound from straight ahead is alike in two microphones, but the background is not.
        if np.count_nonzero(alike > 0.999) > len(rises):
            twins = np.argwhere(np.triu((alike > 0.999) & (_alike(background) > 0.99), 1))
            if len(twins):
                return f"microphones {twins[0, 0]} and {twins[0, 1]} carry the same signal"
        return ""


def _products(samples: Array) -> Array:
    """Of the changes from sample to sample, as hum and rumble are alike in any two microphones."""
    changes = np.subtract(samples[1:], samples[:-1], dtype=float)
    products: Array = changes.T @ changes / len(changes) + 1e-30
    return products


def _alike(products: Array) -> Array:
    powers = products.diagonal()
    coherence: Array = products**2 / powers / powers[:, None]
    return coherence
