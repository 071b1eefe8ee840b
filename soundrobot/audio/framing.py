"""Cuts a stream into fixed chunks and frames, so that results do not depend on the size of its blocks."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.channels import ChannelCheck, Faults
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in

CHUNK_S = 0.05
CHUNK_SAMPLES = samples_in(CHUNK_S)
STAMP_JITTER_S = 0.02
LONGEST_WINDOW_SAMPLES = 2400
_OFFSET_CHUNKS = 11


class Window:
    """A short-time Fourier transform whose last frame ends with the chunk."""

    def __init__(self, samples: int, frames_a_chunk: int) -> None:
        self.frequencies_hz = np.fft.rfftfreq(samples, 1 / SAMPLE_RATE)
        taper = np.hanning(samples + 2)[1:-1]
        self.taper = (taper / np.linalg.norm(taper)).astype(np.float32)
        self.hop = CHUNK_SAMPLES // frames_a_chunk
        self._frames = self.hop * np.arange(1 - frames_a_chunk, 1)[:, None] + np.arange(-samples, 0)

    def spectra(self, chunk: "Chunk") -> Array:
        """As (frame, channel, bin)."""
        return np.fft.rfft(chunk.latest.take(self._frames, axis=1) * self.taper).swapaxes(0, 1)

    def sliding(self, samples: Array) -> Array:
        """The same for every whole frame of a recording, the first at its start."""
        frames = sliding_window_view(np.ascontiguousarray(samples.T), len(self.taper), axis=1)[:, :: self.hop]
        return np.fft.rfft(frames * self.taper).swapaxes(0, 1)

    def overlap_added(self, spectra: Array) -> Array:
        """Undoes `sliding` for one channel's (frame, bin), where a window is three or more whole hops."""
        pieces = (np.fft.irfft(spectra) * (self.hop * self.taper)).reshape(len(spectra), -1, self.hop)
        samples = np.zeros((len(pieces) + pieces.shape[1] - 1, self.hop), np.float32)
        for number in range(pieces.shape[1]):
            samples[number : number + len(pieces)] += pieces[:, number]
        return samples.ravel()


@dataclass(frozen=True)
class Chunk:
    samples: Array  # (samples, channels). A channel that gives only noise is zero.
    start_s: float
    follows_gap: bool
    faults: Faults
    latest: Array  # (channels, samples): these samples, after enough earlier ones for any window
    window: Window

    @cached_property
    def spectra(self) -> Array:
        return self.window.spectra(self)

    @cached_property
    def power(self) -> Array:
        return mean_power(self.spectra)


def mean_power(spectra: Array) -> Array:
    """Over the channels, as (frame, bin)."""
    power: Array = np.square(np.abs(spectra)).sum(axis=1, dtype=np.float32) / spectra.shape[1]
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
    """Only with an array can it tell that a channel is inverted."""

    def __init__(self, window_samples: int, frames_a_chunk: int, array: MicrophoneArray | None = None) -> None:
        self._window = Window(window_samples, frames_a_chunk)
        self._array = array
        self.frequencies_hz = self._window.frequencies_hz
        self._held = np.zeros((0, 0), np.float32)
        self._latest = self._held
        self._offset = OffsetRemover()
        self._check = ChannelCheck(CHUNK_SAMPLES, 0, None)
        self._expected_s: float | None = None
        self._after_gap = False
        self.gaps = 0

    @classmethod
    def for_levels(cls, array: MicrophoneArray | None = None) -> "Framer":
        """Short frames, as the trigger needs."""
        return cls(window_samples=320, frames_a_chunk=5, array=array)

    def set_array(self, array: MicrophoneArray) -> None:
        self._array = array
        self._check = ChannelCheck(CHUNK_SAMPLES, self._held.shape[1], array)

    def push(self, block: AudioBlock) -> Iterator[Chunk]:
        # NaN fails the comparison too.
        samples = np.where(np.abs(block.samples) < 1e6, block.samples, 0).astype(np.float32, copy=False)
        if self._expected_s is None or not self._continues(block, self._expected_s):
            self._start_again(samples.shape[1])
        self._expected_s = block.end_s
        self._held = np.concatenate([self._held, samples])
        while len(self._held) >= CHUNK_SAMPLES:
            chunk = self._chunk(self._held[:CHUNK_SAMPLES], block.end_s - len(self._held) / SAMPLE_RATE)
            self._held = self._held[CHUNK_SAMPLES:]
            self._after_gap = False
            yield chunk

    def _chunk(self, samples: Array, start_s: float) -> Chunk:
        centred = self._offset.centred(samples)
        self._check.update(centred)
        self._latest = np.concatenate([self._latest[:, CHUNK_SAMPLES:], centred.T], axis=1)
        if noisy := [number for number, fault in self._check.faults.items() if fault == "noisy"]:
            centred[:, noisy] = 0
            self._latest[noisy] = 0
        return Chunk(centred, start_s, self._after_gap, self._check.faults, self._latest, self._window)

    def _start_again(self, channels: int) -> None:
        self._after_gap = self._expected_s is not None
        self.gaps += self._after_gap
        if channels != self._held.shape[1]:
            self._check = ChannelCheck(CHUNK_SAMPLES, channels, self._array)
        self._held = np.zeros((0, channels), np.float32)
        self._latest = np.zeros((channels, LONGEST_WINDOW_SAMPLES + CHUNK_SAMPLES), np.float32)
        self._offset = OffsetRemover()

    def _continues(self, block: AudioBlock, expected_s: float) -> bool:
        return abs(block.start_s - expected_s) < STAMP_JITTER_S and block.samples.shape[1] == self._held.shape[1]


def faults_in(samples: Array, array: MicrophoneArray | None) -> Faults:
    """Those that stand at the end of a recording."""
    chunks = deque(Framer.for_levels(array).push(AudioBlock(samples, 0.0)), maxlen=1)
    return chunks[0].faults if chunks else {}
