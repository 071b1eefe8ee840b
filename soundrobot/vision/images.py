"""From the camera's picture to the policy's input."""

import numpy as np

from soundrobot.core.settings import Settings
from soundrobot.core.types import Array


class ImageSettings(Settings):
    width: int = 128
    height: int = 96
    # Nothing on the floor appears in the top quarter, until the robot is nearer than it ever goes.
    first_row: int = 24
    grey: bool = False

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.height - self.first_row, self.width, 1 if self.grey else 3


def prepare_image(rgb: Array, settings: ImageSettings) -> Array:
    """Gives uint8, as (rows, columns, colour)."""
    import cv2  # Every node reads the settings above, and only one should pay for OpenCV.

    resized = cv2.resize(rgb, (settings.width, settings.height), interpolation=cv2.INTER_AREA)
    kept = resized[settings.first_row :]
    return cv2.cvtColor(kept, cv2.COLOR_RGB2GRAY)[..., None] if settings.grey else np.ascontiguousarray(kept)
