"""A video of a run, with the sound that the robot heard."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import av
import numpy as np

from soundrobot.bodies.body import TICK_S
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.outputs import written_whole
from soundrobot.core.types import SAMPLE_RATE, Array

# Every browser plays H.264 with AAC.
CODECS = {".mp4": ("libx264", "yuv420p", "aac"), ".avi": ("mjpeg", "yuvj420p", "pcm_s16le")}
_OPTIONS = {"libx264": {"preset": "superfast", "crf": "21", "threads": "1"}, "mjpeg": {"b": "6M"}}
TICKS_A_FRAME = 2
_GAIN = 3.0  # The robot's microphones leave much headroom.


def check_video_name(path: Path) -> None:
    if path.suffix.lower() not in CODECS:
        raise SoundrobotError(f"Cannot write the video {path}: its name must end in {' or '.join(CODECS)}.")


class Video:
    """Its file appears when it is closed."""

    def __init__(self, path: Path, pixels: tuple[int, int]) -> None:
        check_video_name(path)
        codec, pixel_format, sound_codec = CODECS[path.suffix.lower()]
        self._closing = ExitStack()
        draft = self._closing.enter_context(written_whole(path))
        self._file = self._closing.enter_context(av.open(f"file:{draft}", "w"))
        encoding: dict[str, Any] = {"width": pixels[0], "height": pixels[1], "pix_fmt": pixel_format}
        rate = round(1 / (TICKS_A_FRAME * TICK_S))
        self._pictures: Any = self._file.add_stream(codec, rate, dict(_OPTIONS[codec]), **encoding)
        self._sound: Any = self._file.add_stream(sound_codec, SAMPLE_RATE, layout="mono")
        self._file.start_encoding()
        self._samples = 0
        self._writable = True

    def add_picture(self, rgb: Array) -> None:
        self._encode(self._pictures, av.VideoFrame.from_ndarray(rgb, "rgb24"))

    def add_sound(self, samples: Array) -> None:
        frame = av.AudioFrame.from_ndarray(np.tanh(_GAIN * samples, dtype=np.float32)[None], "flt", "mono")
        frame.sample_rate = SAMPLE_RATE
        frame.pts = self._samples
        self._samples += len(samples)
        self._encode(self._sound, frame)

    def close(self) -> None:
        self._encode(self._pictures, None)
        self._encode(self._sound, None)
        self._writable = False
        self._closing.close()

    def _encode(self, stream: Any, frame: Any) -> None:
        """A failure discards the video, and ends it."""
        if not self._writable:
            return
        self._writable = False
        with self._closing:
            self._file.mux(stream.encode(frame))
            kept = self._closing.pop_all()
        self._closing = kept
        self._writable = True
