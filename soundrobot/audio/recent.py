"""The last seconds of a stream."""

from collections import deque

import numpy as np

from soundrobot.audio.framing import CHUNK_S, Chunk
from soundrobot.core.types import Array, samples_in


class RecentAudio:
    """Holds no audio from before a gap."""

    def __init__(self, kept_s: float) -> None:
        self._chunks: deque[tuple[float, Array]] = deque(maxlen=round(kept_s / CHUNK_S))

    @property
    def start_s(self) -> float:
        return self._chunks[0][0]

    @property
    def end_s(self) -> float:
        return self._chunks[-1][0] + CHUNK_S

    def add(self, chunk: Chunk) -> None:
        if chunk.follows_gap:
            self._chunks.clear()
        self._chunks.append((chunk.start_s, chunk.samples))

    def between(self, start_s: float, end_s: float) -> Array:
        """Silence stands in for what was not heard."""
        chunks = [chunk for chunk in self._chunks if start_s - CHUNK_S < chunk[0] < end_s] or [self._chunks[0]]
        return excerpt(np.concatenate([samples for _, samples in chunks]), start_s - chunks[0][0], end_s - start_s)


def excerpt(samples: Array, start_s: float, length_s: float) -> Array:
    """Of (samples, channels), with silence where it reaches past either end."""
    first = samples_in(start_s)
    length = samples_in(length_s)
    padded = np.zeros((length, samples.shape[1]), np.float32)
    part = samples[max(0, first) : max(0, first + length)]
    padded[max(0, -first) :][: len(part)] = part
    return padded
