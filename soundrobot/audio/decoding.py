"""Decodes an audio file with FFmpeg's libraries, at its own rate."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.types import Array

STANDARD_INPUT = Path("-")
MAX_CHANNELS = 32
RATES_HZ = (4_000, 384_000)
# A playlist, under whatever name, must not reach the network or bring in other files.
_OPTIONS = {
    "protocol_whitelist": "file,subfile,fd",
    "format_whitelist": "wav,w64,flac,aiff,caf,au,ogg,mp3,aac,mov,matroska,asf,amr,avi,nistsphere,voc,ircam",
}
# In these, tags and padding lie among the frames, and are no damage.
_LOOSELY_FRAMED = ("mp3", "aac", "wav")
_HEADER = re.compile(rb"RIFF.{4}WAVEfmt |OggS\x00\x02", re.DOTALL)
_HEADER_WITHIN_BYTES = 200_000
_PIECE_S = 1.0
_PIPED_PIECE_S = 0.1  # A pipe may be live.


class Piece(NamedTuple):
    samples: Array  # (samples, channels)
    rate_hz: int


def decode(path: Path) -> Iterator[Piece]:
    """To the end of the audio, whatever length its header states. Files that were joined may differ in rate."""
    _check_path(path)
    empty = True
    try:
        for piece in _big_endian_wav(path) if _is_big_endian_wav(path) else _pieces(path):
            piece.samples[~np.isfinite(piece.samples)] = 0  # One NaN would spread through a resampler's whole filter.
            empty = False
            yield piece
    except av.FFmpegError as error:
        fault = "is not audio that can be read" if empty else "is damaged"
        raise SoundrobotError(f"{_name(path)} {fault}: {error.strerror}.{_advice(path)}") from error
    if empty:
        raise SoundrobotError(f"{_name(path)} is empty: it has no samples.{_advice(path)}")


def stated_duration_s(path: Path) -> float:
    """Good enough for a progress bar. Zero if there is none, or if to look would use up a pipe."""
    if path == STANDARD_INPUT or not path.is_file():
        return 0.0
    try:
        with _open(path) as file:
            return (file.duration or 0) / av.time_base
    except av.FFmpegError:
        return 0.0


def _pieces(path: Path) -> Iterator[Piece]:
    piece_s = _PIECE_S if path.is_file() else _PIPED_PIECE_S
    layout = None
    for (rate_hz, *_), frames in itertools.groupby(_frames(path), _format_of):
        first = next(frames)
        layout = layout or first.layout
        _check_format(path, layout.nb_channels, rate_hz)
        packer = av.AudioResampler("flt", layout, rate_hz, frame_size=round(piece_s * rate_hz))
        for frame in itertools.chain([first], frames, [None]):
            for packed in packer.resample(frame):
                yield Piece(packed.to_ndarray().reshape(packed.samples, -1), rate_hz)


def _format_of(frame: av.AudioFrame) -> tuple[int, str, str]:
    return frame.sample_rate, frame.layout.name, frame.format.name


def _frames(path: Path, start: int = 0) -> Iterator[av.AudioFrame]:
    """From the file that begins at byte `start`, and from any that were joined on to it."""
    end = start
    due = 0
    with _open(path, start) as file:
        if not file.streams.audio:
            raise SoundrobotError(f"{_name(path)} is not audio: it has no sound track.")
        kind = file.format.name
        try:
            for packet in file.demux(file.streams.audio[0]):
                end = max(end, start + (packet.pos or 0) + packet.size)
                # FFmpeg leaves a damaged FLAC frame out, and says nothing.
                if kind == "flac" and packet.pts is not None:
                    if 0 < due < packet.pts:
                        raise SoundrobotError(f"{_name(path)} is damaged: some of its frames are missing.")
                    due = packet.pts + (packet.duration or 0)
                try:
                    yield from file.streams.audio[0].decode(packet)
                except av.InvalidDataError:
                    if kind not in _LOOSELY_FRAMED:
                        raise
        except av.error.PatchWelcomeError:  # An Ogg file at another rate follows.
            if _next_header(path, end) is None:
                raise
    if kind in ("wav", "ogg") and (following := _next_header(path, end)):
        yield from _frames(path, following)


def _open(path: Path, start: int = 0) -> "av.container.InputContainer":
    address = "fd:" if path == STANDARD_INPUT else f"file:{path}"
    return av.open(f"subfile,,start,{start},,:{address}" if start else address, container_options=_OPTIONS)


def _next_header(path: Path, position: int) -> int | None:
    found = _HEADER.search(_peek(path, position, _HEADER_WITHIN_BYTES))
    return position + found.start() if found else None


def _peek(path: Path, position: int, count: int) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        file.seek(position)
        return file.read(count)


def _is_big_endian_wav(path: Path) -> bool:
    return _peek(path, 0, 4) == b"RIFX"


def _big_endian_wav(path: Path) -> Iterator[Piece]:
    """FFmpeg refuses those that have an extensible header."""
    import soundfile

    try:
        with path.open("rb") as opened, soundfile.SoundFile(opened.fileno(), closefd=False) as file:
            _check_format(path, file.channels, file.samplerate)
            for samples in file.blocks(file.samplerate, dtype="float32", always_2d=True):
                yield Piece(samples, file.samplerate)
    except soundfile.LibsndfileError as error:
        raise SoundrobotError(f"{path} is damaged: {error.error_string}") from error


def _check_path(path: Path) -> None:
    if path != STANDARD_INPUT and not path.exists():
        raise SoundrobotError(f"There is no file {path}.")
    if path.is_dir():
        raise SoundrobotError(f"{path} is a folder, not an audio file.")
    if path.is_file() and path.stat().st_size == 0:
        raise SoundrobotError(f"{path} is empty.")
    if path.suffix.lower() == ".raw":
        raise SoundrobotError(f"{path} has no header to give its rate and channels. Convert it to WAV or FLAC.")


def _check_format(path: Path, channels: int, rate_hz: int) -> None:
    if channels > MAX_CHANNELS or not RATES_HZ[0] <= rate_hz <= RATES_HZ[1]:
        raise SoundrobotError(
            f"{_name(path)} has {channels} channels at {rate_hz} Hz. "
            f"The limits are {MAX_CHANNELS} channels and {RATES_HZ[0]}-{RATES_HZ[1]} Hz."
        )


def _name(path: Path) -> str:
    return "Standard input" if path == STANDARD_INPUT else str(path)


def _advice(path: Path) -> str:
    return "" if path.is_file() else " An m4a has its index at its end, so give it as a file, not through a pipe."
