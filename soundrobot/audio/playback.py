"""Recorded audio, delivered as a microphone would deliver it."""

import time
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from soundrobot.audio.framing import CHUNK_SAMPLES
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import Array

# Subscribers need time to find the topic, or they would miss the first word.
_LEAD_IN_CHUNKS = 40


def in_real_time(blocks: Iterable[AudioBlock], clock: Callable[[], float]) -> Iterator[AudioBlock]:
    """Two seconds of silence, the recording, then silence for ever, stamped and paced by `clock`."""
    start_s = clock()
    for samples in _chunks(blocks):
        block = AudioBlock(samples, start_s)
        time.sleep(max(0.0, block.end_s - clock()))
        yield block
        start_s = block.end_s


def _chunks(blocks: Iterable[AudioBlock]) -> Iterator[Array]:
    silence = None
    for block in blocks:
        if silence is None:
            silence = np.zeros((CHUNK_SAMPLES, block.samples.shape[1]), np.float32)
            yield from [silence] * _LEAD_IN_CHUNKS
        yield from (chunk.samples for chunk in block.split(CHUNK_SAMPLES))
    while silence is not None:
        yield silence
