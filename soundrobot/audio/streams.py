"""What the front end gives the listeners."""

from typing import Protocol

from soundrobot.core.records import Bearing
from soundrobot.core.types import Array

LEVEL_S = 0.01
KEPT_S = 22.0

Origin = tuple[int | None, Bearing | None]  # A source, by its id in `Sources`, and a bearing


class Stream(Protocol):
    """One source's sound with the others cancelled, or else all that the microphones hear.

    It reaches back from `end_s` to `start_s`, and never across a gap in the audio.
    """

    @property
    def id(self) -> int:
        """Zero for all that the microphones hear. A stream keeps its id while it lasts."""

    @property
    def start_s(self) -> float: ...

    @property
    def end_s(self) -> float: ...

    def levels_db(self, start_s: float) -> Array:
        """Its power over its own background, for each `LEVEL_S` from `start_s` to `end_s`."""

    def between(self, start_s: float, end_s: float) -> Array:
        """As (samples, channels), whose powers add. It may be filtered for just that stretch."""

    def origin(self, start_s: float, end_s: float) -> Origin:
        """Of that stretch."""
