"""The sound, its spectrogram and each moment's camera frame, for the report."""

import io
import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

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
CONTEXT_S = 0.3
_PIECE_S = 10
_MOST_PIECES = 120
_FRAME_WIDTH = 192


@dataclass(frozen=True)
class Piece:
    start_s: float
    end_s: float
    peak: float  # It is stored louder or softer than it was, as MP3 drops whatever is faint.
    mp3: bytes


def pieces(bag: Bag, spans: Sequence[Timed], spectrogram: Columns) -> list[Piece]:
    """The first channel. Of a long bag, only what lies round the first `spans`. Fills `spectrogram` on the way."""
    near = (
        range(int(span.start_s - CONTEXT_S) // _PIECE_S, int(span.end_s + CONTEXT_S) // _PIECE_S + 1) for span in spans
    )
    kept = list(dict.fromkeys(itertools.chain(*near, range(_MOST_PIECES))))[:_MOST_PIECES]
    framer = Framer(2 * (SPECTROGRAM_ROWS - 1), 5)
    encoded = []
    for number, block in enumerate(_in_pieces(continuous_audio(bag))):
        for chunk in framer.push(block):
            for frame, power in enumerate(chunk.power):
                spectrogram.add(chunk.start_s + 0.01 * frame, power)
        if number in kept:
            encoded.append(_piece(block))
    return encoded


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


def _in_pieces(audio: Iterable[Array]) -> Iterator[AudioBlock]:
    starts_s = itertools.count(0, _PIECE_S)
    length = samples_in(_PIECE_S)
    held = np.zeros((0, 1), np.float32)
    for samples in audio:
        held = np.concatenate([held, samples[:, :1]])
        while len(held) >= length:
            yield AudioBlock(held[:length], next(starts_s))
            held = held[length:]
    if len(held):
        yield AudioBlock(held, next(starts_s))


def _piece(block: AudioBlock) -> Piece:
    peak = float(np.abs(block.samples).max()) + 1e-9
    file = io.BytesIO()
    soundfile.write(file, 0.7 * block.samples / peak, SAMPLE_RATE, format="MP3", compression_level=0.9)
    return Piece(block.start_s, block.end_s, peak, file.getvalue())
