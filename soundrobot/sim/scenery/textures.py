"""Generated textures with the statistics of photographs: edges at every scale, grain, and few, mostly dull, colours."""

import colorsys

import cv2
import numpy as np

from soundrobot.core.types import Array

TEXTURE_SIZE = 96
_SHAPE = (TEXTURE_SIZE, TEXTURE_SIZE)


def random_colour(rng: np.random.Generator) -> tuple[float, float, float]:
    return colorsys.hsv_to_rgb(rng.random(), rng.random() ** 1.3, rng.uniform(0.25, 1))


def random_palette(rng: np.random.Generator) -> Array:
    """Eight colours: greys, shades of one hue, or anything."""
    hues = rng.random() + rng.normal(0, rng.choice([0.02, 0.08, 0.4]), 8)
    saturations = rng.choice([0.0, 0.35, 1.0], p=[0.3, 0.3, 0.4]) * rng.uniform(0.1, 1, 8)
    values = np.clip(rng.uniform(0.25, 0.8) + rng.normal(0, rng.uniform(0.05, 0.35), 8), 0.02, 1)
    return np.array(list(map(colorsys.hsv_to_rgb, hues % 1, saturations, values)), np.float32)


def generated_texture(rng: np.random.Generator, palette: Array) -> Array:
    """Blotches, with overlapping leaves or a grid of lines over them, then grain and uneven light."""
    finest = int(rng.choice([4, 12, 40]))
    picture = palette[0] + sum(_blotches(rng, finest) * (colour - palette[0]) for colour in palette[1:3]) * rng.random()
    if rng.random() < 0.6:
        _scatter_leaves(picture, palette, rng)
    if rng.random() < 0.3:
        period = rng.integers(5, 40, 2)
        width = rng.integers(1, 5)
        rows, columns = (np.arange(TEXTURE_SIZE) % each < width for each in period)
        picture[(rows[:, None] & (rng.random() < 0.7)) | (columns & (rng.random() < 0.7))] = rng.choice(palette)
    if rng.random() < 0.5:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 2))
    picture *= 1 + 0.4 * rng.random() ** 3 * _blotches(rng, TEXTURE_SIZE, 24) + 0.3 * rng.random() * _blotches(rng, 6)
    return np.asarray(255 * np.clip(picture, 0, 1), np.uint8)


def _blotches(rng: np.random.Generator, finest: int, coarsest: int = 2) -> Array:
    coarse = rng.standard_normal(rng.integers(coarsest, finest + 1, 2), np.float32)
    smoothing = int(rng.choice([cv2.INTER_CUBIC, cv2.INTER_CUBIC, cv2.INTER_NEAREST]))
    return cv2.resize(coarse, _SHAPE, interpolation=smoothing)[..., None]


def _scatter_leaves(picture: Array, palette: Array, rng: np.random.Generator) -> None:
    """The dead leaves model: many small shapes and a few large ones, each hiding those before it."""
    count, smallest = [(4, 12), (12, 7), (40, 4), (150, 1.5)][rng.integers(4)]
    radii = np.minimum(smallest / np.sqrt(rng.random((count, 1)) + 1e-3), 60) * rng.uniform(0.3, 1.3, (count, 2))
    colours = palette[rng.integers(len(palette), size=count)] * rng.uniform(0.7, 1.3, (count, 1))
    centres = rng.uniform(0, TEXTURE_SIZE, (count, 2))
    turns = rng.uniform(0, 180, count)
    angular = rng.random(count) < rng.random()
    for centre, size, turn, colour, is_box in zip(
        centres.tolist(), (2 * radii).tolist(), turns.tolist(), colours.tolist(), angular, strict=True
    ):
        if is_box:
            cv2.fillConvexPoly(picture, cv2.boxPoints((centre, size, turn)).astype(np.int32), colour)
        else:
            cv2.ellipse(picture, (centre, size, turn), colour, cv2.FILLED)
