"""Audio from either package called `audio_common_msgs`. That of ros-drivers is bare bytes."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import av
import numpy as np
import soxr

from soundrobot.audio.decoding import MAX_CHANNELS, RATES_HZ
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import SAMPLE_RATE

SELF_DESCRIBING_TYPES = ("audio_common_msgs/msg/AudioStamped", "audio_common_msgs/msg/Audio")  # mgonzs13's
PCM_TYPES = ("audio_common_msgs/msg/AudioData", "audio_common_msgs/msg/AudioDataStamped", *SELF_DESCRIBING_TYPES)
INFO_TYPE = "audio_common_msgs/msg/AudioInfo"
_SAMPLES = {
    "s16le": ("<i2", 2**15),
    "s32le": ("<i4", 2**31),
    "f32le": ("<f4", 1),
    "s8": ("i1", 2**7),
    "u8": ("u1", 2**7),
}
# By PortAudio's number for it: the sample, and the field that holds it
_PORTAUDIO = {
    1: ("f32le", "float32"),
    2: ("s32le", "int32"),
    8: ("s16le", "int16"),
    16: ("s8", "int8"),
    32: ("u8", "uint8"),
}
# Arrival jitters. Audio was lost if it is late by much, or by a little for long.
_VERY_LATE_S = 0.5
_LATE_S = 0.1
_LONG_S = 2.0
_SLEW = 1e-3  # More than a sound card's clock drifts
_SURVEYED_S = 30.0
_SURVEYED_BYTES = 10_000_000
_CLOCK_ERROR = 0.03
_JITTER_S = 0.08
_LONGEST_PERIOD_S = 1.5  # Rarer messages are utterances with pauses between them, not a stream.
_USUAL_RATES_HZ = (16_000, 44_100, 48_000, 8_000, 22_050, 32_000, 96_000)
_USUAL_CHANNELS = (1, 2, 4, 6, 8)
_MP3_FRAME = re.compile(rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb]")
_LONGEST_MP3_FRAME = 1441
_RECORD_PCM = "and only PCM can be read. Record with format:=wave."


@dataclass(frozen=True)
class PcmFormat:
    rate_hz: int
    channels: int
    sample: str

    def __post_init__(self) -> None:
        if not (
            RATES_HZ[0] <= self.rate_hz <= RATES_HZ[1]
            and 1 <= self.channels <= MAX_CHANNELS
            and self.sample in _SAMPLES
        ):
            raise SoundrobotError(
                f"Cannot read {self.channels} channels of '{self.sample}' at {self.rate_hz} Hz. Samples may be "
                f"{', '.join(_SAMPLES)}, with up to {MAX_CHANNELS} channels at {RATES_HZ[0]}-{RATES_HZ[1]} Hz."
            )

    def __str__(self) -> str:
        return f"{self.rate_hz}:{self.channels}:{self.sample}"

    @property
    def frame_bytes(self) -> int:
        return np.dtype(_SAMPLES[self.sample][0]).itemsize * self.channels

    @classmethod
    def parse(cls, text: str) -> "PcmFormat":
        match text.lower().replace(" ", "").split(":"):
            case [rate, channels, sample] if rate.isdecimal() and channels.isdecimal():
                return cls(int(rate), int(channels), sample)
        raise SoundrobotError(f"The audio format '{text}' must be RATE:CHANNELS:SAMPLE, such as 16000:1:s16le.")

    @classmethod
    def from_info(cls, info: Any) -> "PcmFormat":
        if info.coding_format.lower() not in ("wave", "wav", "pcm"):
            raise SoundrobotError(f"The audio is {info.coding_format}, {_RECORD_PCM}")
        return cls(info.sample_rate, info.channels, info.sample_format.lower())


class ByteRate:
    """How fast the first audio arrived, which tells the formats that it cannot have."""

    def __init__(self, arrivals: Iterable[tuple[float, Any]], option: str = "--audio-format") -> None:
        self._option = option
        times_s: list[float] = []
        sizes = []
        data = bytearray()
        for time_s, message in arrivals:
            times_s.append(time_s)
            sizes.append(len(content := _bytes_of(message)))
            data += content
            if time_s - times_s[0] > _SURVEYED_S or len(data) > _SURVEYED_BYTES:
                break
        if _is_mp3(bytes(data[:100_000])):
            raise SoundrobotError(f"The audio is MP3, {_RECORD_PCM}")
        self._estimates: list[float] = []
        step = max(1, len(times_s) // 4)
        spans_s = np.subtract(times_s[step:], times_s[:-step])
        if len(spans_s) and spans_s.min() > 2 * _JITTER_S and np.median(np.diff(times_s)) < _LONGEST_PERIOD_S:
            totals = np.cumsum(sizes)
            self._tolerance = _CLOCK_ERROR + _JITTER_S / spans_s.min()
            # The first estimate is not misled by messages that come in bursts, nor the second by lost ones.
            self._estimates = [
                float(np.median((totals[step:] - totals[:-step]) / spans_s)),
                float(np.median(sizes) / max(np.median(np.diff(times_s)), 1e-9)),
            ]

    def check(self, pcm: PcmFormat) -> None:
        if self._estimates and not any(self._fits(pcm, estimate) for estimate in self._estimates):
            raise SoundrobotError(
                f"The format {pcm} has {pcm.rate_hz * pcm.frame_bytes:,} bytes a second, but the audio has about "
                f"{round(self._estimates[0], -2):,.0f}. {self.advice()}"
            )

    def advice(self) -> str:
        usual = itertools.product(("s16le", "s32le"), _USUAL_RATES_HZ, _USUAL_CHANNELS)
        formats = [PcmFormat(rate_hz, channels, sample) for sample, rate_hz, channels in usual]
        likely = [pcm for pcm in formats if self._estimates and self._fits(pcm, self._estimates[0])]
        if not likely:
            return f"Give its format, as in `{self._option} 16000:1:s16le`."
        likely.sort(key=lambda pcm: abs(pcm.rate_hz * pcm.frame_bytes - self._estimates[0]))
        return f"By its bytes a second, try `{self._option} {'` or `'.join(map(str, likely[:3]))}`."

    def _fits(self, pcm: PcmFormat, bytes_a_second: float) -> bool:
        return bool(abs(bytes_a_second / (pcm.rate_hz * pcm.frame_bytes) - 1) <= self._tolerance)


def _is_mp3(data: bytes) -> bool:
    """Its byte rate cannot tell: at 256 kbit/s, it has that of 16 kHz PCM."""
    packets = map(bytes, av.CodecContext.create("mp3", "r").parse(data)) if data else ()
    framed = sum(len(packet) for packet in packets if _MP3_FRAME.match(packet) and len(packet) <= _LONGEST_MP3_FRAME)
    return framed > 0.8 * len(data)


def _bytes_of(message: Any) -> bytes:
    return bytes(getattr(message, "audio", message).data)


def _described(message: Any) -> tuple[PcmFormat, bytes]:
    audio = getattr(message, "audio", message)
    if audio.info.format not in _PORTAUDIO:
        raise SoundrobotError(f"Its format is {audio.info.format}, and not one of PortAudio's {list(_PORTAUDIO)}.")
    sample, field = _PORTAUDIO[audio.info.format]
    return PcmFormat(audio.info.rate, audio.info.channels, sample), bytes(getattr(audio.audio_data, f"{field}_data"))


class PcmDecoder:
    """The messages have no capture time, so samples are counted from the first one's arrival.

    With no format, each message must say its own.
    """

    def __init__(self, pcm: PcmFormat | None) -> None:
        self._given = pcm
        self._pcm: PcmFormat | None = None
        self._left_over = b""
        self._next_s: float = -np.inf
        self._on_time_s: float = -np.inf

    def decode(self, message: Any, arrived_s: float) -> AudioBlock:
        pcm, data = (self._given, _bytes_of(message)) if self._given else _described(message)
        if pcm != self._pcm:
            self._begin(pcm)
        kind, full_scale = _SAMPLES[pcm.sample]
        data = self._left_over + data
        whole = len(data) - len(data) % pcm.frame_bytes
        captured = np.frombuffer(data[:whole], kind).reshape(-1, pcm.channels).astype(np.float32) / full_scale
        self._left_over = data[whole:]
        began_s = arrived_s - len(captured) / pcm.rate_hz
        samples = self._resampler.resample_chunk(np.nan_to_num(captured - (pcm.sample == "u8")))
        late_s = began_s - self._next_s - self._resampler.delay() / SAMPLE_RATE
        lost = late_s > _VERY_LATE_S or (late_s > _LATE_S and arrived_s - self._on_time_s > _LONG_S)
        self._on_time_s = arrived_s if lost or late_s <= _LATE_S else self._on_time_s
        if late_s < -_LATE_S:
            self._next_s -= _SLEW * len(samples) / SAMPLE_RATE
        block = AudioBlock(samples, began_s if lost else self._next_s)
        self._next_s = block.end_s
        return block

    def _begin(self, pcm: PcmFormat) -> None:
        self._pcm = pcm
        self._resampler = soxr.ResampleStream(pcm.rate_hz, SAMPLE_RATE, pcm.channels)
        self._left_over = b""
        self._next_s = -np.inf
