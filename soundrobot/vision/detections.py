"""A user's own detector as a finder. It only reads attributes, so it takes any `vision_msgs/Detection2DArray`."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.types import Array
from soundrobot.vision.finder import Box, Sighting

_PATIENCE = 4  # Times asked. Some detectors publish nothing while they see nothing.
_TO_CONNECT = 15


class DetectorFinder:
    def __init__(self, classes: Mapping[str, Collection[str]], least_score: float) -> None:
        """`classes` gives, for each name, the detector's own names or numbers for it."""
        self.names = tuple(classes)
        self._classes = {name: {each.strip().casefold() for each in own} for name, own in classes.items()}
        self._least_score = least_score
        self._latest: list[Sighting] | None = None
        self._times_asked = 0
        self.problem = ""  # Why nothing can come

    def on_detections(self, message: Any, pixels: tuple[int, int], fit: Callable[[Box], Box] = lambda box: box) -> None:
        """Its boxes are in a picture of this width and height. `fit` moves them as the lens moves the picture."""
        self._latest = [
            Sighting(name, float(guess.score), fit(box), sure=guess.score >= self._least_score)
            for detection in message.detections
            if (box := _box(detection.bbox, pixels))
            for guess in (result.hypothesis for result in detection.results)
            for name, classes in self._classes.items()
            if guess.class_id.strip().casefold() in classes and np.isfinite(guess.score)
        ]

    def forget(self) -> None:
        self._latest = None
        self._times_asked = 0

    def find(self, rgb: Array, names: Collection[str]) -> list[Sighting] | None:
        """Each message is given once, so that one detection cannot confirm itself."""
        latest = self._latest
        if latest is not None:
            self.forget()
            return [each for each in latest if each.name in names]
        self._times_asked += 1
        if self.problem and self._times_asked > _TO_CONNECT:
            raise SoundrobotError(self.problem)
        return [] if self._times_asked % _PATIENCE == 0 else None


def _box(bbox: Any, pixels: tuple[int, int]) -> Box | None:
    centre = np.array([bbox.center.position.x, bbox.center.position.y])
    half = np.array([bbox.size_x, bbox.size_y]) / 2
    box = Box(*np.clip(np.concatenate([centre - half, centre + half]) / (pixels * 2), 0, 1).tolist())
    return box if box.width > 0 and box.height > 0 else None
