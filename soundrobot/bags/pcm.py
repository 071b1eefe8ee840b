"""Audio from `audio_common_msgs`, which is bare bytes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import soxr

from soundrobot.audio.files import MAX_CHANNELS, RATES_HZ
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import SAMPLE_RATE

PCM_TYPES = ("audio_common_msgs/msg/AudioData", "audio_common_msgs/msg/AudioDataStamped")
INFO_TYPE = "audio_common_msgs/msg/AudioInfo"
_SAMPLES = {"s16le": ("<i2", 2**15), "s32le": ("<i4", 2**31), "f32le": ("<f4", 1)}
# Arrival jitters. Audio was lost if it is late by much, or by a little for long.
_VERY_LATE_S, _LATE_S, _LONG_S = 0.5, 0.1, 2.0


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

    @classmethod
    def parse(cls, text: str) -> "PcmFormat":
        match text.lower().replace(" ", "").split(":"):
            case [rate, channels, sample] if rate.isdecimal() and channels.isdecimal():
                return cls(int(rate), int(channels), sample)
        raise SoundrobotError(f"The audio format '{text}' must be RATE:CHANNELS:SAMPLE, such as 16000:1:s16le.")

    @classmethod
    def from_info(cls, info: Any) -> "PcmFormat":
        if info.coding_format.lower() not in ("wave", "wav", "pcm"):
            raise SoundrobotError(
                f"The bag's audio is {info.coding_format}, and only PCM can be read. Record with format:=wave."
            )
        return cls(info.sample_rate, info.channels, info.sample_format.lower())


class PcmDecoder:
    """The messages have no capture time, so samples are counted from the first one's arrival."""

    def __init__(self, pcm: PcmFormat) -> None:
        self._pcm, self._resampler = pcm, soxr.ResampleStream(pcm.rate_hz, SAMPLE_RATE, pcm.channels)
        self._left_over = b""
        self._next_s = self._on_time_s = -np.inf

    def decode(self, message: Any, arrived_s: float) -> AudioBlock:
        kind, full_scale = _SAMPLES[self._pcm.sample]
        data = self._left_over + bytes(getattr(message, "audio", message).data)
        whole = len(data) - len(data) % (np.dtype(kind).itemsize * self._pcm.channels)
        captured, self._left_over = np.frombuffer(data[:whole], kind).reshape(-1, self._pcm.channels), data[whole:]
        began_s = arrived_s - len(captured) / self._pcm.rate_hz
        samples = self._resampler.resample_chunk(np.nan_to_num(captured.astype(np.float32) / full_scale))
        late_s = began_s - self._next_s - self._resampler.delay() / SAMPLE_RATE
        lost = late_s > _VERY_LATE_S or (late_s > _LATE_S and arrived_s - self._on_time_s > _LONG_S)
        self._on_time_s = arrived_s if lost or late_s <= _LATE_S else self._on_time_s
        block = AudioBlock(samples, began_s if lost else self._next_s)
        self._next_s = block.end_s
        return block
