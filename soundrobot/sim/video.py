"""A video of a run: the room from above, the robot's own view, and what it heard."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np

from soundrobot.bodies.body import TICK_S
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.outputs import written_whole
from soundrobot.core.types import Array
from soundrobot.sim.worlds.base import CAMERA_PIXELS
from soundrobot.sim.worlds.stage import Stage

CODECS = {".mp4": ("mpeg4", "yuv420p"), ".avi": ("mjpeg", "yuvj420p")}
_BITS_A_SECOND = 3_000_000
TICKS_A_FRAME = 2
_SCENE_PIXELS = (448, 336)
_CAPTION_ROWS = 80
_SIZE = (_SCENE_PIXELS[0] + CAMERA_PIXELS[0], _SCENE_PIXELS[1] + _CAPTION_ROWS)


def check_video_name(path: Path) -> None:
    if path.suffix.lower() not in CODECS:
        raise SoundrobotError(f"Cannot write the video {path}: its name must end in {' or '.join(CODECS)}.")


class Video:
    """Its file appears when it is closed."""

    def __init__(self, path: Path) -> None:
        check_video_name(path)
        codec, pixel_format = CODECS[path.suffix.lower()]
        self._closing = ExitStack()
        draft = self._closing.enter_context(written_whole(path))
        self._file = self._closing.enter_context(av.open(f"file:{draft}", "w"))
        encoding: dict[str, Any] = {
            "width": _SIZE[0],
            "height": _SIZE[1],
            "pix_fmt": pixel_format,
            "bit_rate": _BITS_A_SECOND,
        }
        self._stream: Any = self._file.add_stream(codec, round(1 / (TICKS_A_FRAME * TICK_S)), **encoding)
        self._file.start_encoding()
        self._writable = True
        self._captions = ["listening"]

    def caption(self, text: str) -> None:
        # OpenCV's fonts have only ASCII.
        self._captions = [*self._captions[-2:], text.strip().replace("°", " deg")]

    def add_frame(self, world: Stage) -> None:
        frame = np.full((_SIZE[1], _SIZE[0], 3), 255, np.uint8)
        width, height = _SCENE_PIXELS
        frame[:height, :width], inset = world.views(_SCENE_PIXELS)
        frame[: len(inset), width : width + inset.shape[1]] = inset
        _write(frame, f"{world.now_s:.1f} s", width + 8, 25 + len(inset))
        for line, text in enumerate(self._captions):
            _write(frame, text, 8, height + 20 + 24 * line)
        self._encode(av.VideoFrame.from_ndarray(frame, "rgb24"))

    def close(self) -> None:
        self._encode(None)
        self._closing.close()

    def _encode(self, frame: av.VideoFrame | None) -> None:
        """A failure discards the video, and ends it."""
        if not self._writable:
            return
        self._writable = False
        with self._closing:
            self._file.mux(self._stream.encode(frame))
            kept = self._closing.pop_all()
        self._closing = kept
        self._writable = frame is not None


def _write(frame: Array, text: str, column: int, row: int) -> None:
    cv2.putText(frame, text, (column, row), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (30, 30, 30), 1, cv2.LINE_AA)
