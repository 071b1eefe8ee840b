"""Each moment's sound and camera frame, and the spectrogram, for the report."""

import io
from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np
import soundfile

from soundrobot.audio.framing import Framer
from soundrobot.bags.audio_files import continuous_audio
from soundrobot.bags.reading import Bag
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.evaluation.columns import Columns
from soundrobot.graph import topics
from soundrobot.graph.pictures import picture_from
from soundrobot.scoring.matching import Timed

SPECTROGRAM_ROWS = 129
_CONTEXT_S = 0.3
_LONGEST_CLIP_S = 6.0
_FRAME_WIDTH = 192


def clips(bag: Bag, spans: Sequence[Timed], spectrogram: Columns) -> dict[int, bytes]:
    """Ogg Opus, by each span's place in `spans`. Fills `spectrogram` on the way."""
    waiting = deque(sorted((_clip_bounds(span), number) for number, span in enumerate(spans)))
    framer = Framer(2 * (SPECTROGRAM_ROWS - 1), 5)
    encoded = {}
    held = np.zeros(0, np.float32)
    held_from = 0
    for samples in continuous_audio(bag):
        for chunk in framer.push(AudioBlock(samples, (held_from + len(held)) / SAMPLE_RATE)):
            for frame, power in enumerate(chunk.power):
                spectrogram.add(chunk.start_s + 0.01 * frame, power)
        held = np.concatenate([held, samples[:, 0]])
        while waiting and waiting[0][0][1] <= held_from + len(held):
            (first, last), number = waiting.popleft()
            encoded[number] = _opus(held[first - held_from : last - held_from])
        dropped = min(len(held), waiting[0][0][0] - held_from if waiting else len(held))
        held = held[dropped:]
        held_from = held_from + dropped
    return encoded | {
        number: _opus(held[first - held_from : last - held_from])
        for (first, last), number in waiting
        if first < held_from + len(held)
    }


def frames(bag: Bag, spans: Sequence[Timed]) -> dict[int, bytes]:
    """JPEG: the first that arrived after each span began."""
    waiting = deque(sorted((span.start_s, number) for number, span in enumerate(spans)))
    encoded: dict[int, bytes] = {}
    for _, stored in bag.read(*topics.CAMERAS):
        while waiting and waiting[0][0] <= stored.time_s - bag.first_arrival_s:
            try:
                rgb = picture_from(stored.message())()
            except SoundrobotError as error:
                bag.storage.lose(f"The camera's frames are not shown: {error}")
                return encoded
            small = cv2.resize(
                rgb, (_FRAME_WIDTH, max(1, _FRAME_WIDTH * len(rgb) // rgb.shape[1])), interpolation=cv2.INTER_AREA
            )
            encoded[waiting.popleft()[1]] = cv2.imencode(".jpg", small[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 75])[
                1
            ].tobytes()
    return encoded


def _clip_bounds(span: Timed) -> tuple[int, int]:
    start_s = max(0.0, span.start_s - _CONTEXT_S)
    return samples_in(start_s), samples_in(
        max(start_s + _CONTEXT_S, min(span.end_s + _CONTEXT_S, start_s + _LONGEST_CLIP_S))
    )


def _opus(samples: Array) -> bytes:
    file = io.BytesIO()
    soundfile.write(
        file, 0.7 * samples / (np.abs(samples).max() + 1e-9), SAMPLE_RATE, "OPUS", format="OGG", compression_level=0.93
    )
    return file.getvalue()
