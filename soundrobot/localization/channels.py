"""Faults of the microphones that would give a confident, wrong bearing."""

import numpy as np

from soundrobot.core.types import Array

_LOUD, _UNMOVED = 30.0, 1.5  # A channel's power over its background
_QUIET_CHUNKS_A_LOOK = 4


class ChannelCheck:
    """A fault stands until a loud sound shows that it has gone."""

    def __init__(self) -> None:
        self._background: Array | None = None
        self._quiet_chunks = 0
        self.fault = ""

    def on_quiet(self, samples: Array) -> None:
        if self._quiet_chunks % _QUIET_CHUNKS_A_LOOK == 0:
            products = _products(samples)
            # It drops at once and rises slowly, as the tail of a word is quiet too.
            ceiling = np.inf if self._background is None else 1.3 * self._background.trace()
            self._background = products * min(1.0, ceiling / products.trace())
        self._quiet_chunks += 1

    def on_sound(self, samples: Array) -> None:
        products = _products(samples)
        powers, alike = products.diagonal(), _alike(products)
        if powers.min() <= 1e-4 * powers.max():
            self.fault = f"microphone {powers.argmin()} is dead"
        elif alike.min() > 1 - 1e-7:
            self.fault = "the microphones carry the same signal"
        elif self._background is None:
            self.fault = ""
        elif (rises := powers / self._background.diagonal()).max() > _LOUD:
            self.fault = self._loud_fault(rises, alike, self._background)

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
    products: Array = changes.T @ changes + 1e-30
    return products


def _alike(products: Array) -> Array:
    powers = products.diagonal()
    coherence: Array = products**2 / powers / powers[:, None]
    return coherence
