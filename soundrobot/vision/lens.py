"""Makes any camera's picture look as if the lens that the policy was trained with had taken it."""

import math
from typing import Any

import cv2
import numpy as np

from soundrobot.bodies.body import Camera
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.types import Array
from soundrobot.vision.finder import Box

_PIXELS = (384, 288)  # Three times the policy's, which averages them down
_SMALLEST = (64, 48)
_SAME_SHAPE = 0.02
_SAME_LENS = 0.01


class Lens:
    """Until a calibration says otherwise, the lens is taken to be the trained one."""

    def __init__(self, trained: Camera) -> None:
        half_views = np.tan(np.radians([trained.width_deg, trained.height_deg]) / 2)
        self._trained = np.array([[0.5 / half_views[0], 0, 0.5], [0, 0.5 / half_views[1], 0.5], [0, 0, 1]])
        self._shape = float(half_views[0] / half_views[1])
        self._matrix = self._trained  # In widths and heights of the picture, so that it holds for any resolution
        self._distortion: Array = np.zeros(4)
        self._fisheye = self.calibrated = False
        self.pixels: tuple[int, int] | None = None  # Of the camera's own pictures, which a relay makes smaller
        self._maps: tuple[tuple[int, int], Any] | None = None

    @property
    def width_deg(self) -> float:
        return math.degrees(2 * math.atan(0.5 / self._matrix[0, 0]))

    def on_info(self, info: Any) -> None:
        """An uncalibrated camera sends a matrix of zeros."""
        matrix = np.reshape(info.k, (3, 3)).astype(float)
        distortion = np.array(info.d, float)
        if info.width and info.height:
            self.pixels = info.width, info.height
        if not matrix.any():
            return
        fisheye = info.distortion_model == "equidistant"
        sound = np.isfinite([*matrix.flat, *distortion]).all() and min(info.width, info.height, *matrix.diagonal()) > 0
        if not sound or len(distortion) not in ((4,) if fisheye else (0, 4, 5, 8, 12, 14)):
            raise SoundrobotError("The calibration in camera_info is not one of a lens. Calibrate the camera again.")
        self._matrix = matrix / [[info.width], [info.height], [1]]
        self._shape = info.width / info.height
        self._distortion = distortion if len(distortion) else np.zeros(4)
        self._fisheye = fisheye
        self.calibrated = True
        self._maps = None

    def check(self, width: int, height: int) -> None:
        if width < _SMALLEST[0] or height < _SMALLEST[1] or abs(width / height / self._shape - 1) > _SAME_SHAPE:
            source = "its camera_info" if self.calibrated else "the trained lens, and there is no calibration"
            raise SoundrobotError(f"A picture of {width} by {height} does not fit {source}. Use 640 by 480.")
        self.pixels = max(self.pixels or (0, 0), (width, height))

    def fit_box(self, box: Box) -> Box:
        """Where a box in the camera's picture is, once that has been fitted"""
        x, y = box.centre
        sides = np.array([[[box.left, y], [x, box.top], [box.right, y], [x, box.bottom]]])
        undistort = cv2.fisheye.undistortPoints if self._fisheye else cv2.undistortPoints
        moved = undistort(sides, self._matrix, self._distortion, R=np.eye(3), P=self._trained).reshape(4, 2)
        return Box(*moved[range(4), [0, 1, 0, 1]].tolist())

    def fit(self, rgb: Array) -> Array:
        """A wider view is cropped. What a narrower one lacks is filled from its edges."""
        if not (self._fisheye or self._distortion.any()) and np.allclose(self._matrix, self._trained, atol=_SAME_LENS):
            return rgb
        height, width = rgb.shape[:2]
        if self._maps is None or self._maps[0] != (width, height):
            have = self._matrix * [[width], [height], [1]]
            want = self._trained * [[_PIXELS[0]], [_PIXELS[1]], [1]]
            plan = cv2.fisheye.initUndistortRectifyMap if self._fisheye else cv2.initUndistortRectifyMap
            self._maps = (width, height), plan(have, self._distortion, np.eye(3), want, _PIXELS, cv2.CV_16SC2)
        return cv2.remap(rgb, self._maps[1][0], self._maps[1][1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
