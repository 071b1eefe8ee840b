"""One sound by itself, with the quiet round it that the models expect."""

from collections.abc import Callable
from dataclasses import dataclass

from soundrobot.core.types import Array

LONGEST_S = 2.5
CONTEXT_S = 0.22
_SHORTEST_CLIP_S = 0.72


@dataclass(frozen=True)
class Utterance:
    clip: Array  # (samples, channels). Of a longer sound, the start.
    lead_s: float  # The quiet before the sound
    duration_s: float
    take: Array | None = None  # All of its recording's sound, if that is more than the clip and this is the strongest

    @property
    def whole(self) -> Array:
        return self.clip if self.take is None else self.take

    @classmethod
    def cut(cls, between: Callable[[float, float], Array], start_s: float, end_s: float) -> "Utterance":
        """`between` gives the audio from one time to another."""
        last_s = min(end_s, start_s + LONGEST_S) + CONTEXT_S
        first_s = min(start_s - CONTEXT_S, last_s - _SHORTEST_CLIP_S)
        return cls(between(first_s, last_s), start_s - first_s, end_s - start_s)
