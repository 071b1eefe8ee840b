"""What separation knows of the robot's motion, and of where the sources lie."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from soundrobot.audio.framing import CHUNK_S
from soundrobot.audio.responses import ArrayResponse, unit_vectors
from soundrobot.core.types import Array
from soundrobot.localization.localizer import Localizer
from soundrobot.separation.spatial import WINDOW

_STILL_RAD = 2e-3
_STILL_M = 1e-3


@dataclass(frozen=True)
class Motion:
    """During one chunk."""

    turned_rad: float = 0.0
    driven_m: float = 0.0
    # In a turn, each source's phases before and after it, as (source, microphone, bin)
    phases: tuple[Array, Array] | None = None

    @property
    def is_felt(self) -> bool:
        return abs(self.turned_rad) > _STILL_RAD or self.driven_m > _STILL_M


class Surroundings:
    def __init__(self, localizer: Localizer) -> None:
        self.localizer = localizer

    def motion(self, time_s: float, good: list[int]) -> Motion:
        """In the chunk that ends then."""
        before = self.localizer.heading_at(time_s - CHUNK_S)
        after = self.localizer.heading_at(time_s)
        turned_rad = after.yaw_rad - before.yaw_rad
        phases = None
        if abs(turned_rad) > _STILL_RAD and len(azimuths_rad := self.localizer.azimuths_rad(time_s)):
            phases = self._phases(azimuths_rad + turned_rad, good), self._phases(azimuths_rad, good)
        return Motion(turned_rad, abs(after.travelled_m - before.travelled_m), phases)

    def two_sources(self, time_s: float, good: list[int]) -> Array | None:
        """The phases of the strongest two, if there are two."""
        azimuths_rad = self.localizer.azimuths_rad(time_s)
        return self._phases(azimuths_rad[:2], good) if len(azimuths_rad) > 1 else None

    @cached_property
    def _response(self) -> ArrayResponse:
        return ArrayResponse(self.localizer.array, WINDOW.frequencies_hz)

    def _phases(self, azimuths_rad: Array, good: list[int]) -> Array:
        """Against the first microphone's."""
        gains = self._response.toward(unit_vectors(azimuths_rad))[:, good]
        relative = gains * gains[:, :1].conj() + np.float32(1e-20)
        return np.asarray(relative / np.abs(relative), np.complex64)
