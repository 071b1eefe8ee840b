"""Whether someone other than the background is sounding, and how loudly."""

import math

import numpy as np

from soundrobot.audio.noise_floor import NoiseFloor
from soundrobot.core.types import Array
from soundrobot.separation.spatial import TINY, WINDOW

_CELL_BINS = 7
_FIRST_BIN = int(np.searchsorted(WINDOW.frequencies_hz, 160))
_CELLS = 140  # Up to 6.7 kHz
_ECHO_KEPT = 0.55
_OVER_EXPECTED = 2.0
_OVER_USUAL = 3.0
_LEAST_SURPRISE = 0.04
_USUAL_KEPT = 0.96


def in_cells(powers: Array) -> Array:
    """From (bin, frame) to (frame, cell)."""
    cells: Array = powers[_FIRST_BIN : _FIRST_BIN + _CELLS * _CELL_BINS].reshape(_CELLS, _CELL_BINS, -1).mean(axis=1).T
    return cells


class Presence:
    """What is left across the background's own direction is its echoes, which follow its level.

    Only another source leaves more, however loud the background gets.
    """

    def __init__(self, along: Array, across: Array) -> None:
        """Starts from some frames of each, as (frame, cell)."""
        self._floor = NoiseFloor(_CELLS, length=50, quantile=0.1)
        for each in across[::2]:
            self._floor.update(each)
        self._echo = along[0]
        self._left = np.median(across, axis=0)  # What the background usually leaves
        self._usual_ratio = np.zeros(_CELLS, np.float32)
        self._ratio = self._usual_ratio
        self._across = across[0]
        self._frames = 0
        self._surprise = 0.0
        self.present = False

    def level_db(self, along: Array, across: Array) -> float:
        """Takes the next frame. Zero while nobody is present."""
        self._frames += 1
        if self._frames % 2:
            self._floor.update(across)
        self._echo = _ECHO_KEPT * self._echo + (1 - _ECHO_KEPT) * along + TINY
        self._across = across
        self._ratio = across / (self._echo + 2 * self._floor.power)
        over = np.maximum(self._ratio / np.maximum(_OVER_EXPECTED, _OVER_USUAL * self._usual_ratio), 1)
        before = self._surprise
        self._surprise = float(np.log(over).mean())
        # One frame by itself must be twice as surprising, and it takes half as much to go on.
        lasting = (self._surprise + min(before, self._surprise)) / 2
        self.present = lasting > (_LEAST_SURPRISE / 2 if self.present else _LEAST_SURPRISE)
        if not self.present:
            return 0.0
        excess = across * (1 - 1 / over) / (self._left + 0.01 * self._left.mean() + TINY)
        return 10 * math.log10(1 + float(excess.mean()))

    def count_as_background(self) -> None:
        """The last frame. Where the background is several sources, or moves, it leaves more than its echoes."""
        self._usual_ratio = _USUAL_KEPT * self._usual_ratio + (1 - _USUAL_KEPT) * np.minimum(self._ratio, 20)
        self._left = self._left * np.where(self._across > self._left, 1.05, 1 / 1.05)
