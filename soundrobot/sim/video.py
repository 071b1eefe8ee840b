"""A video of a run: the room from above, the robot's own view, and what it heard."""

from pathlib import Path

import cv2
import numpy as np

from soundrobot.bodies.body import TICK_S
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.types import Array
from soundrobot.sim.stage import Stage
from soundrobot.sim.world import CAMERA_PIXELS

CODECS = {".mp4": "mp4v", ".avi": "MJPG"}
TICKS_A_FRAME = 2
_SCENE_PIXELS, _CAPTION_ROWS = (448, 336), 80
_SIZE = (_SCENE_PIXELS[0] + CAMERA_PIXELS[0], _SCENE_PIXELS[1] + _CAPTION_ROWS)


def check_video_name(path: Path) -> None:
    if path.suffix.lower() not in CODECS:
        raise SoundrobotError(f"Cannot write the video {path}: its name must end in {' or '.join(CODECS)}.")


class Video:
    def __init__(self, path: Path) -> None:
        check_video_name(path)
        codec = cv2.VideoWriter.fourcc(*CODECS[path.suffix.lower()])
        self._writer = cv2.VideoWriter(str(path), codec, 1 / (TICKS_A_FRAME * TICK_S), _SIZE)
        if not self._writer.isOpened():
            raise SoundrobotError(f"Cannot write the video {path}.")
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
        self._writer.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))

    def close(self) -> None:
        self._writer.release()


def _write(frame: Array, text: str, column: int, row: int) -> None:
    cv2.putText(frame, text, (column, row), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (30, 30, 30), 1, cv2.LINE_AA)
