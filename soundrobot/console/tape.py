"""The last minutes of the first microphone, to play back and to teach with."""

import io
from collections import deque

import numpy as np
import soundfile

from soundrobot.audio.recent import excerpt
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import SAMPLE_RATE
from soundrobot.graph.decoding import FULL_SCALE, to_pcm

KEPT_S = 120


class Tape:
    def __init__(self) -> None:
        self._blocks: deque[AudioBlock] = deque()  # As 16-bit integers

    def add(self, block: AudioBlock) -> None:
        self._blocks.append(AudioBlock(to_pcm(block.samples[:, :1]), block.start_s))
        while not 0 <= block.start_s - self._blocks[0].start_s <= KEPT_S:
            self._blocks.popleft()

    def clear(self) -> None:
        self._blocks.clear()

    def wav(self, start_s: float, end_s: float) -> tuple[float, bytes]:
        """As much of that stretch as is kept, and when it starts. Lost audio is silence."""
        blocks = [block for block in self._blocks.copy() if block.end_s > start_s and block.start_s < end_s]
        if not blocks:
            raise SoundrobotError(f"only the last {KEPT_S} s are kept, and only while a page is open")
        first_s = blocks[0].start_s
        offsets = [max(0, round((block.start_s - first_s) * SAMPLE_RATE)) for block in blocks]
        samples = np.zeros((max(offsets) + max(len(block.samples) for block in blocks), 1), np.float32)
        for offset, block in zip(offsets, blocks, strict=True):
            samples[offset : offset + len(block.samples)] = block.samples / FULL_SCALE
        start_s = max(start_s, first_s)
        kept = excerpt(samples, start_s - first_s, max(0.0, min(end_s, blocks[-1].end_s) - start_s))
        file = io.BytesIO()
        soundfile.write(file, to_pcm(kept), SAMPLE_RATE, format="WAV")
        return start_s, file.getvalue()
