"""Puts cut-out objects into other pictures, as a camera in another room might see them."""

from collections.abc import Sequence

import cv2
import numpy as np

from soundrobot.core.types import Array
from soundrobot.vision.finder import Box
from soundrobot.vision.finder_model import resized

WIDTH = 320
HEIGHT = 240


def paste(picture: Array, cutout: Array, pixels: float, taken: Sequence[Box], rng: np.random.Generator) -> Box | None:
    """Draws an RGBA cutout, `pixels` along its longer side, clear of the boxes taken. None if there is no room."""
    scale = min(pixels / max(cutout.shape[:2]), *np.divide(picture.shape[:2], cutout.shape[:2]))
    height, width = (max(2, int(scale * side)) for side in cutout.shape[:2])
    rows, columns = picture.shape[:2]
    for _ in range(12):
        left = int(rng.integers(columns - width + 1))
        top = round((rows - height) * rng.triangular(0, 0.6, 1))
        box = Box(left / columns, top / rows, (left + width) / columns, (top + height) / rows)
        if not any(box.overlap(other) > 0 for other in taken):
            _shade(picture, box, rng)
            small = resized(cutout, width, height).astype(np.float32)
            cover = small[..., 3:] / 255
            place = picture[top : top + height, left : left + width]
            place[:] = cover * small[..., :3] + (1 - cover) * place
            return box
    return None


def relit(cutout: Array, rng: np.random.Generator) -> Array:
    """Brighter or darker, warmer or colder, and lit more from one side."""
    rows, columns = (np.linspace(-1, 1, side, dtype=np.float32) * rng.normal(0, 0.1) for side in cutout.shape[:2])
    gain = rng.uniform(0.6, 1.15) * rng.uniform(0.93, 1.07, 3).astype(np.float32)
    colour = cutout[..., :3].astype(np.float32)
    colour += rng.uniform(0, 0.25) * (colour.mean(axis=2, keepdims=True) - colour)
    lit = colour * gain * (1 + rows[:, None] + columns)[..., None]
    return np.dstack([np.clip(lit, 0, 255).astype(np.uint8), cutout[..., 3]])


def made_up_room(rng: np.random.Generator) -> Array:
    """A wall and a floor in dull colours, with blocks and lines for furniture."""
    picture = np.empty((HEIGHT, WIDTH, 3), np.uint8)
    picture[:] = _dull_colour(rng)
    horizon = int(rng.integers(HEIGHT // 4, 2 * HEIGHT // 3))
    picture[horizon:] = _dull_colour(rng)
    for _ in range(rng.integers(4, 25)):
        corner = np.array([rng.integers(WIDTH), rng.integers(horizon + 25)])
        size = np.exp(rng.uniform(0.5, 4.6, 2)).astype(int)
        cv2.rectangle(picture, corner.tolist(), (corner - size).tolist(), _dull_colour(rng), cv2.FILLED)
    light = resized(rng.normal(1, 0.1, (3, 4)).astype(np.float32), WIDTH, HEIGHT)
    grain = rng.standard_normal((HEIGHT, WIDTH), np.float32) * rng.uniform(0, 6)
    return np.clip(cv2.blur(picture, (2, 2)) * light[..., None] + grain[..., None], 0, 255).astype(np.uint8)


def _dull_colour(rng: np.random.Generator) -> list[float]:
    colour: list[float] = np.clip(rng.uniform(25, 230) * rng.normal(1, rng.choice([0.04, 0.25]), 3), 0, 255).tolist()
    return colour


def _shade(picture: Array, box: Box, rng: np.random.Generator) -> None:
    """A soft shadow at the object's foot"""
    rows, columns = picture.shape[:2]
    across = (np.arange(columns) / columns - box.centre[0] - rng.normal(0, 0.15) * box.width) / (0.6 * box.width)
    down = (np.arange(rows) / rows - box.bottom + 0.04 * box.height) / (rng.uniform(0.05, 0.2) * box.height)
    near = np.ix_(np.abs(down) < 2, np.abs(across) < 1.5)
    shadow = np.exp(-(down[near[0]] ** 2) - across[near[1]] ** 4) * rng.uniform(0, 0.6)
    picture[near] = picture[near] * (1 - shadow[..., None])
