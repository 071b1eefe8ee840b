"""Cuts a stream into fixed chunks and frames, so that results do not depend on the size of its blocks."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from soundrobot.core.records import AudioBlock
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in

CHUNK_S = 0.05
CHUNK_SAMPLES = samples_in(CHUNK_S)
STAMP_JITTER_S = 0.02
_OFFSET_CHUNKS = 11


@dataclass(frozen=True)
class Chunk:
    samples: Array
    start_s: float
    spectra: Array  # (frame, channel, bin). The last frame ends with the chunk.
    follows_gap: bool

    @cached_property
    def power(self) -> Array:
        """The mean over the channels, as (frame, bin)."""
        power: Array = np.square(np.abs(self.spectra)).sum(axis=1, dtype=np.float32) / self.spectra.shape[1]
        return power


class OffsetRemover:
    """Takes a DC offset off one chunk after another. Audio gives the same result whatever constant is added to it."""

    def __init__(self) -> None:
        self._means: deque[Array] = deque(maxlen=_OFFSET_CHUNKS)

    def centred(self, samples: Array) -> Array:
        self._means.append(samples.mean(axis=0, dtype=np.float64))
        # A median, as a filter would ring after a thump.
        offset = np.sort(self._means, axis=0)[len(self._means) // 2]
        # Digital silence, and a dead channel, stay exactly zero.
        offset = np.where((samples == samples[0]).all(axis=0), samples[0], offset)
        centred: Array = samples - offset.astype(np.float32)
        return centred


class Framer:
    def __init__(self, window_samples: int, frames_a_chunk: int) -> None:
        hop = CHUNK_SAMPLES // frames_a_chunk
        self.frequencies_hz = np.fft.rfftfreq(window_samples, 1 / SAMPLE_RATE)
        window = np.hanning(window_samples + 2)[1:-1]
        self._window = (window / np.linalg.norm(window)).astype(np.float32)
        self._overlap = window_samples - hop
        self._frames = hop * np.arange(frames_a_chunk)[:, None] + np.arange(window_samples)
        self._held = np.zeros((0, 0), np.float32)
        self._before = self._held
        self._offset = OffsetRemover()
        self._expected_s: float | None = None
        self._after_gap = False
        self.gaps = 0

    @classmethod
    def for_levels(cls) -> "Framer":
        """Short frames, as the trigger needs."""
        return cls(window_samples=320, frames_a_chunk=5)

    def push(self, block: AudioBlock) -> Iterator[Chunk]:
        # NaN fails the comparison too.
        samples = np.where(np.abs(block.samples) < 1e6, block.samples, 0).astype(np.float32, copy=False)
        if self._expected_s is None or not self._continues(block, self._expected_s):
            self._after_gap = self._expected_s is not None
            self.gaps += self._after_gap
            self._held = samples[:0]
            self._before = np.zeros((self._overlap, samples.shape[1]), np.float32)
            self._offset = OffsetRemover()
        self._expected_s = block.end_s
        self._held = np.concatenate([self._held, samples])
        while len(self._held) >= CHUNK_SAMPLES:
            start_s = block.end_s - len(self._held) / SAMPLE_RATE
            centred = self._offset.centred(self._held[:CHUNK_SAMPLES])
            framed = np.concatenate([self._before, centred])
            spectra = np.fft.rfft(framed.T.take(self._frames, axis=1) * self._window).swapaxes(0, 1)
            chunk = Chunk(centred, start_s, spectra, self._after_gap)
            self._before = framed[CHUNK_SAMPLES:]
            self._held = self._held[CHUNK_SAMPLES:]
            self._after_gap = False
            yield chunk

    def _continues(self, block: AudioBlock, expected_s: float) -> bool:
        return abs(block.start_s - expected_s) < STAMP_JITTER_S and block.samples.shape[1] == self._held.shape[1]
