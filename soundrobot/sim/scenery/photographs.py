"""Textures from a folder of images, such as the Describable Textures Dataset."""

from pathlib import Path

import cv2
import numpy as np

from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.types import Array
from soundrobot.sim.scenery.textures import TEXTURE_SIZE

_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff"}


class Photographs:
    def __init__(self, files: list[Path]) -> None:
        self._files = files

    @classmethod
    def under(cls, folder: Path) -> "Photographs":
        files = sorted(path for path in paths.user_path(folder).rglob("[!.]*") if path.suffix.lower() in _SUFFIXES)
        if not files:
            raise SoundrobotError(f"There are no images in {folder} to take textures from.")
        if unreadable := [path for path in files if not cv2.haveImageReader(str(path))]:
            raise SoundrobotError(f"{unreadable[0]} is not an image that can be read.")
        return cls(files)

    def textures(self, rng: np.random.Generator, count: int) -> list[Array]:
        """A random square from each of so many images, which differ if there are enough."""
        chosen = rng.choice(len(self._files), count, replace=count > len(self._files))
        return [_square_from(self._files[number], rng) for number in chosen]


def _square_from(path: Path, rng: np.random.Generator) -> Array:
    if (picture := cv2.imread(str(path))) is None:
        raise SoundrobotError(f"{path} is damaged.")
    side = max(1, int(min(picture.shape[:2]) * rng.uniform(0.3, 1)))
    row, column = (rng.integers(length - side + 1) for length in picture.shape[:2])
    square = picture[row : row + side, column : column + side]
    return cv2.resize(square, (TEXTURE_SIZE, TEXTURE_SIZE), interpolation=cv2.INTER_AREA)
