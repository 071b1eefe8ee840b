"""Sorts evidence into separate sources, each of which keeps its id while it lasts."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from soundrobot.core.types import Array
from soundrobot.localization.evidence import Evidence
from soundrobot.localization.inference import Inference

MOST_SOURCES = 3
_CANDIDATES = 6
# Two peaks are one source if they meet within this many nats, about 12°, and within this share of their height.
_SAME_NATS = 25.0
_SAME_SHARE = 0.5
_LEAST_STRENGTH = 2.0
_FORGOTTEN_STRENGTH = 0.3
# Reflections of a loud source look like weak sources.
_LEAST_SHARE = 0.06
_SOUNDING_S = 0.5


@dataclass
class Track:
    id: int
    evidence: Evidence
    log_likelihood: Array
    fading: float = 1.0  # Not yet applied to the evidence
    quiet_s: float = 0.0

    @property
    def strength(self) -> float:
        return self.evidence.strength * self.fading

    @property
    def sounding(self) -> bool:
        return self.quiet_s < _SOUNDING_S

    def current(self) -> Evidence:
        return self.evidence.faded(self.fading)


class Tracker:
    def __init__(self, inference: Inference, ids: Iterator[int]) -> None:
        self._inference = inference
        self._same_source = -min(_SAME_NATS, _SAME_SHARE * inference.scale)
        self._tracks: list[Track] = []  # The strongest first
        self._ids = ids

    def fade(self, share: float, elapsed_s: float) -> None:
        for track in self._tracks:
            track.fading *= share
            track.quiet_s += elapsed_s
        self._tracks = [track for track in self._tracks if track.strength > _FORGOTTEN_STRENGTH]

    def add(self, evidence: Evidence, may_be_new: bool) -> None:
        shape = self._shape(evidence)
        fitting = self._fitting(shape)
        if not fitting:
            self._tracks += [Track(next(self._ids), evidence, shape)] if may_be_new else []
        else:
            track, *others = fitting
            total = track.current() + evidence
            # Two tracks that have drifted together are one source.
            for other in others:
                if (track.log_likelihood + other.log_likelihood).max() > self._same_source:
                    total += other.current()
                    other.fading = 0.0
            track.evidence = total
            track.log_likelihood = self._shape(total)
            track.fading = 1.0
            track.quiet_s = 0.0
        self._tracks = sorted(self._tracks, key=lambda track: -track.strength)[:_CANDIDATES]

    def forget(self, evidence: Evidence) -> None:
        """Drops the sources that it fits."""
        dropped = {track.id for track in self._fitting(self._shape(evidence))}
        self._tracks = [track for track in self._tracks if track.id not in dropped]

    def sources(self) -> list[Track]:
        least = max([_LEAST_STRENGTH, *(_LEAST_SHARE * track.strength for track in self._tracks)])
        return [track for track in self._tracks[:MOST_SOURCES] if track.strength >= least]

    def chance_real(self, track: Track) -> float:
        """That it is no reflection of a stronger source. Fitted to two talkers in simulated rooms."""
        return 1 - math.exp(-10 * track.strength / max(each.strength for each in self._tracks))

    def _fitting(self, shape: Array) -> list[Track]:
        return [track for track in self._tracks if (track.log_likelihood + shape).max() > self._same_source]

    def _shape(self, evidence: Evidence) -> Array:
        """As sharp as if it were strong, so that weak evidence does not fit every source."""
        return self._inference.log_likelihood(evidence.faded(1e3 / evidence.strength))
