"""Audio files of any format and rate, as 16 kHz floats."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import SAMPLE_RATE, Array

MAX_CHANNELS = 32
RATES_HZ = (4_000, 384_000)
# The last few cannot be read. They are listed so that they are named, and not passed over.
_SUFFIXES = {".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".m4a", ".aac", ".webm", ".wma"}


class _ReadInOrder(soundfile.SoundFile):  # type: ignore[misc]
    """soundfile seeks after each read, and an MP3's decoder then loses the bits that earlier frames left for it."""

    def seekable(self) -> bool:
        return False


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


def open_audio(path: Path) -> soundfile.SoundFile:
    if not path.exists():
        raise SoundrobotError(f"There is no file {path}.")
    if path.is_dir():
        raise SoundrobotError(f"{path} is a folder, not an audio file.")
    if path.is_file() and path.stat().st_size == 0:
        raise SoundrobotError(f"{path} is empty.")
    if path.suffix.lower() == ".raw":
        raise SoundrobotError(f"{path} has no header to give its rate and channels. Convert it to WAV or FLAC.")
    try:
        file = _ReadInOrder(os.fsencode(path))  # A name need not be UTF-8.
    except soundfile.LibsndfileError as error:
        raise SoundrobotError(
            f"{path} is not audio that can be read (WAV, FLAC, Ogg or MP3): {error.error_string}"
        ) from error
    if file.frames == 0:
        raise SoundrobotError(
            f"{path} is empty, by its header. If its recorder was killed, `sox --ignore-length OLD NEW` mends that."
        )
    if file.channels > MAX_CHANNELS or not RATES_HZ[0] <= file.samplerate <= RATES_HZ[1]:
        raise SoundrobotError(
            f"{path} has {file.channels} channels at {file.samplerate} Hz. "
            f"The limits are {MAX_CHANNELS} channels and {RATES_HZ[0]}-{RATES_HZ[1]} Hz."
        )
    return file


def stream_audio(path: Path) -> Iterator[Array]:
    """Yields about a second at a time, as (samples, channels), so memory does not grow with the file."""
    with open_audio(path) as file:
        resampler = soxr.ResampleStream(file.samplerate, SAMPLE_RATE, file.channels)
        left = file.frames  # A tag may follow the audio, and would pass for damage.
        while left:
            try:
                chunk = file.read(min(left, file.samplerate), dtype="float32", always_2d=True)
            except soundfile.LibsndfileError as error:
                raise SoundrobotError(f"{path} is damaged: {error.error_string}") from error
            left = left - len(chunk) if len(chunk) == file.samplerate else 0
            chunk[~np.isfinite(chunk)] = 0  # One NaN would spread through the resampler's whole filter.
            yield resampler.resample_chunk(chunk, last=not left)


def read_unresampled(path: Path, longest_s: float) -> Array | None:
    """At the file's own rate. None if it is longer."""
    with open_audio(path) as file:
        if file.frames > longest_s * file.samplerate:
            return None
        samples: Array = file.read(file.frames, always_2d=True, dtype="float32")
        return samples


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
