"""Audio files of any format and rate, as 16 kHz floats."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import numpy as np
import soxr

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.decoding import decode
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.outputs import written_whole
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import SAMPLE_RATE, Array

_SUFFIXES = {
    *(".wav", ".w64", ".flac", ".aif", ".aiff", ".caf"),
    *(".ogg", ".oga", ".opus", ".mp3", ".m4a", ".aac", ".webm", ".wma", ".amr", ".3gp"),
}
_CODECS = {".wav": "pcm_s16le", ".flac": "flac"}
_MOST_FLAC_CHANNELS = 8


def audio_files_in(folder: Path) -> list[Path]:
    """Every audio file at or below `folder`, sorted. What is hidden, such as the files that macOS leaves, is not."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in _SUFFIXES and "/." not in f"/{path.relative_to(folder)}"
    )


def audio_in(folder: Path) -> list[Path]:
    """The same, where there must be some."""
    if not (files := audio_files_in(folder)):
        raise SoundrobotError(f"There is no audio in {folder}.")
    return files


def stream_audio(path: Path) -> Iterator[Array]:
    """Yields at most about a second at a time, as (samples, channels), so memory does not grow with the file."""
    for rate_hz, pieces in itertools.groupby(decode(path), lambda piece: piece.rate_hz):
        blocks = (piece.samples for piece in pieces)
        held = next(blocks)
        resampler = soxr.ResampleStream(rate_hz, SAMPLE_RATE, held.shape[1])
        # The resampler starts and ends at zero, which would make a DC offset click.
        offset = held.mean(axis=0) if rate_hz != SAMPLE_RATE else np.float32(0)
        for block in blocks:
            yield resampler.resample_chunk(held - offset) + offset
            held = block
        yield resampler.resample_chunk(held - offset, last=True) + offset


def read_unresampled(path: Path, longest_s: float) -> Array | None:
    """At the file's own rate. None if it is longer, which only decoding can tell: a header may be wrong."""
    parts = []
    for piece in decode(path):
        parts.append(piece.samples)
        if sum(map(len, parts)) > longest_s * piece.rate_hz:
            return None
    return np.concatenate(parts)


def read_audio(path: Path) -> Array:
    return np.concatenate(list(stream_audio(path)))


def read_mono(path: Path) -> Array:
    mono: Array = read_audio(path).mean(axis=1)
    return mono


def file_blocks(path: Path, array: MicrophoneArray | None) -> Iterator[AudioBlock]:
    """Stamped from the file's start. With an array, one column for each of its microphones."""
    position = 0
    for samples in stream_audio(path):
        yield AudioBlock(array.pick(samples, path) if array else samples, position / SAMPLE_RATE)
        position += len(samples)


def write_audio(path: Path, pcm: Iterable[Array], channels: int) -> int:
    """Writes 16-bit blocks to a WAV or FLAC file, and returns how many samples each channel got."""
    codec = _CODECS.get(path.suffix.lower())
    if codec is None:
        raise SoundrobotError(f"Cannot write {path}: its name must end in {' or '.join(_CODECS)}.")
    if codec == "flac" and channels > _MOST_FLAC_CHANNELS:
        raise SoundrobotError(f"Cannot write {path}: FLAC holds at most {_MOST_FLAC_CHANNELS} channels. Use .wav.")
    layout = f"{channels}c" if channels <= 2 else f"{channels} channels"
    options = {"fflags": "+bitexact"}
    written = 0
    with (
        written_whole(path) as draft,
        av.open(f"file:{draft}", "w", path.suffix[1:].lower(), container_options=options) as file,
    ):
        stream = file.add_stream(codec, SAMPLE_RATE, layout=layout, format="s16")
        assert isinstance(stream, av.AudioStream)
        for block in filter(len, pcm):
            frame = av.AudioFrame.from_ndarray(block.reshape(1, -1), "s16", layout)
            frame.sample_rate = SAMPLE_RATE
            frame.pts = written
            file.mux(stream.encode(frame))
            written += len(block)
        file.mux(stream.encode(None))
    return written
