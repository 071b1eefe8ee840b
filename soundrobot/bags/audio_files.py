"""Audio between bags and files."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.files import file_blocks, write_audio
from soundrobot.audio.framing import CHUNK_SAMPLES, STAMP_JITTER_S
from soundrobot.bags.reading import Bag
from soundrobot.bags.writing import BagWriter
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.outputs import written_whole
from soundrobot.core.progress import progress
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.graph import topics
from soundrobot.graph.decoding import to_pcm
from soundrobot.graph.processes.checks import check_new

_LONGEST_FILLED_GAP_S = 600


def continuous_audio(bag: Bag) -> Iterator[Array]:
    """Lost audio becomes silence, so that a time in the file is the same time in the bag."""
    expected_s = bag.first_block.start_s
    channels = bag.first_block.samples.shape[1]
    for block in bag.audio():
        gap_s = block.start_s - expected_s
        if block.samples.shape[1] != channels:
            bag.storage.lose("Some audio has another number of channels, and was left out.")
            continue
        if STAMP_JITTER_S < gap_s < _LONGEST_FILLED_GAP_S:
            yield np.zeros((samples_in(gap_s), channels), np.float32)
        yield block.samples
        expected_s = block.end_s


def export_audio(bag: Bag, path: Path, start_s: float = 0.0, end_s: float = math.inf) -> float:
    """Returns how many seconds it wrote."""
    check_new(path)
    if not 0 <= start_s < end_s:
        raise SoundrobotError(f"The start, {start_s:g} s, must be zero or more, and before the end, {end_s:g} s.")
    blocks = _between(progress(continuous_audio(bag), "Writing"), samples_in(start_s), samples_in(min(end_s, 1e9)))
    return write_audio(path, map(to_pcm, blocks), bag.first_block.samples.shape[1]) / SAMPLE_RATE


def _between(blocks: Iterator[Array], first: int, last: int) -> Iterator[Array]:
    position = 0
    for samples in blocks:
        yield samples[max(0, first - position) : last - position]
        position += len(samples)
        if position >= last:
            return
    if position <= first:
        raise SoundrobotError(
            f"The bag's audio ends at {position / SAMPLE_RATE:.2f} s, before the start that was asked for."
        )


def import_audio(source: Path, path: Path, array: MicrophoneArray | None) -> None:
    check_new(path)
    with written_whole(path) as draft, BagWriter(Path(os.path.relpath(draft)), "/") as bag:
        if array:
            bag.write_record(topics.ARRAY, 0.0, array)
        for block in progress(file_blocks(source, array), "Writing"):
            for chunk in block.split(CHUNK_SAMPLES):
                bag.write_audio(chunk)
